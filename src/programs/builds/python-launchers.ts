import { LIST_TESTS } from '../../engine/pipeline/program.ts';
import { PYTHON_TRACER } from '../tracing/python.ts';

/** The first argument is the folder of the models. */
const PREAMBLE = `${PYTHON_TRACER}
import importlib, site, sys
site.addsitedir("/packages")
trace(sys.argv.pop(1))
subject = sys.argv.pop(1)
`;

/** Its next argument is a script, such as `function.main:cli`. */
const PACKAGE = `${PREAMBLE}
import functools
module, _, name = subject.partition(":")
sys.argv[0] = "function"
sys.exit(functools.reduce(getattr, name.split("."), importlib.import_module(module))())
`;

/** Its next argument is the folder of a main.py, whose `compose` it serves, or else the tests that it defines. */
const UP = `${PREAMBLE}
import asyncio, inspect, json, types, pydantic
from crossplane.function import logging as function_logging, response, runtime

package = sys.modules["function"] = types.ModuleType("function")
package.__path__ = [subject]
main = importlib.import_module("function.main")

def list_tests(_, rsp):
    tests = [found for _, found in inspect.getmembers(main) if isinstance(found, pydantic.BaseModel)]
    dumps = [test.model_dump(mode="json", by_alias=True, exclude_none=True, warnings=False) for test in tests]
    rsp.context["tests"] = json.dumps(dumps)

compose = list_tests if "${LIST_TESTS}" in sys.argv else main.compose

class Runner:
    async def RunFunction(self, req, _):
        rsp = response.to(req)
        result = compose(req, rsp)
        if inspect.isawaitable(result):
            await result
        return rsp

asyncio.set_event_loop(asyncio.new_event_loop())
function_logging.configure(level=function_logging.Level.INFO)
runtime.serve(Runner(), sys.argv[-1].removeprefix("--address="), creds=None, insecure=True)
`;

export const LAUNCHERS = { crossplane: PACKAGE, up: UP };
