/** gRPC logs the traceback of an exception, but prints nothing until its logger has a handler. */
const PREAMBLE = `
import importlib, logging, site, sys
site.addsitedir("/packages")
logging.getLogger("grpc").addHandler(logging.StreamHandler())
subject = sys.argv.pop(1)
`;

/** Its first argument is a script, such as `function.main:cli`. */
const PACKAGE = `${PREAMBLE}
import functools
module, _, name = subject.partition(":")
sys.argv[0] = "function"
sys.exit(functools.reduce(getattr, name.split("."), importlib.import_module(module))())
`;

/** Its first argument is the folder of a main.py, whose `compose` it serves. */
const UP = `${PREAMBLE}
import asyncio, inspect, types
from crossplane.function import logging as function_logging, response, runtime

package = sys.modules["function"] = types.ModuleType("function")
package.__path__ = [subject]
main = importlib.import_module("function.main")

class Runner:
    async def RunFunction(self, req, _):
        rsp = response.to(req)
        result = main.compose(req, rsp)
        if inspect.isawaitable(result):
            await result
        return rsp

asyncio.set_event_loop(asyncio.new_event_loop())
function_logging.configure(level=function_logging.Level.INFO)
runtime.serve(Runner(), sys.argv[-1].removeprefix("--address="), creds=None, insecure=True)
`;

export const LAUNCHERS = { crossplane: PACKAGE, up: UP };
