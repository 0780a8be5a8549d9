// Small functions in each language. Each composes one Database under a key, and misbehaves on request.
import { autoReady, composition, xr } from '../support/manifests.ts';
import { sizeXrd } from '../support/project.ts';

/** A project whose one Composition runs the function in functions/db. */
export const projectWith = (code, file = 'crossplane-project.yaml') => ({
  [file]: {
    apiVersion: file === 'upbound.yaml' ? 'meta.dev.upbound.io/v2alpha1' : 'dev.crossplane.io/v1alpha1',
    kind: 'Project',
    spec: { repository: 'example.org/acme/shop' },
  },
  'apis/xrd.yaml': sizeXrd(),
  'apis/c.yaml': composition([{ step: 'db', functionRef: { name: 'acme-shopdb' } }, autoReady]),
  'examples/xr.yaml': xr(),
  ...inFolder('functions/db', code),
});

export const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

export const SDK = 'crossplane-function-sdk-python==0.11.0';

/** `body` starts at line 6 of function/fn.py. */
export const python = (key = 'db', body = 'pass') => ({
  'pyproject.toml': `[project]
name = "function"
requires-python = ">=3.11"
dependencies = ["${SDK}", "crossplane-models @ file:./../../schemas/python"]

[project.scripts]
function = "function.main:cli"
`,
  'function/main.py': `import argparse, asyncio
from crossplane.function import runtime
from function import fn

def cli():
    parser = argparse.ArgumentParser()
    parser.add_argument("--address")
    parser.add_argument("--insecure", action="store_true")
    asyncio.set_event_loop(asyncio.new_event_loop())
    runtime.serve(fn.Runner(), parser.parse_args().address, creds=None, insecure=True)

if __name__ == "__main__":
    cli()
`,
  'function/fn.py': `from crossplane.function import resource, response

class Runner:
    async def RunFunction(self, req, _):
        values = {"size": req.observed.composite.resource["spec"]["size"]}
${body.replaceAll(/^/gm, '        ')}
        rsp = response.to(req)
        database = {"apiVersion": "db.example.org/v1", "kind": "Database", "spec": {"forProvider": values}}
        resource.update(rsp.desired.resources["${key}"], database)
        return rsp
`,
});

export const upPython = (size = 'xr.spec.size') => ({
  'main.py': `from crossplane.function import resource
from .model.org.example.db.database import v1 as db
from .model.org.example.xapp import v1 as app

def compose(req, rsp):
    xr = app.XApp(**resource.struct_to_dict(req.observed.composite.resource))
    database = db.Database(spec=db.Spec(forProvider=db.ForProvider(size=${size})))
    resource.update(rsp.desired.resources["db"], database)
`,
});

export const upPythonTest = (size) => `from .model.io.k8s.apimachinery.pkg.apis.meta import v1 as meta
from .model.io.upbound.dev.meta.compositiontest import v1alpha1 as testing

test = testing.CompositionTest(
    metadata=meta.ObjectMeta(name="sized"),
    spec=testing.Spec(
        compositionPath="apis/c.yaml",
        xrdPath="apis/xrd.yaml",
        xrPath="examples/xr.yaml",
        assertResources=[{"apiVersion": "db.example.org/v1", "kind": "Database", "spec": {"forProvider": {"size": ${size}}}}],
    ),
)
`;

/** `body` starts at line 6 of src/main.ts. */
export const typescript = (key = 'db', size = '1', body = '') => ({
  'package.json': JSON.stringify({
    type: 'module',
    main: 'dist/main.js',
    scripts: { build: 'tsc' },
    dependencies: { '@crossplane-org/function-sdk-typescript': '0.7.0' },
    devDependencies: { typescript: '5.9.3' },
  }),
  'tsconfig.json': JSON.stringify({
    compilerOptions: {
      module: 'nodenext',
      outDir: 'dist',
      rootDir: 'src',
      skipLibCheck: true,
      sourceMap: true,
      types: [],
    },
  }),
  'src/main.ts': `import { Resource, serve } from '@crossplane-org/function-sdk-typescript';

const size: number = ${size};
serve((request, rsp) => {
  const values: Record<string, unknown> = { size };
  ${body}
  const resource = { apiVersion: 'db.example.org/v1', kind: 'Database', spec: { forProvider: values } };
  rsp.desired.resources['${key}'] = Resource.fromPartial({ resource });
  return rsp;
});
`,
});

/** It has the flags of the Go SDK, but speaks gRPC with the standard library, which builds in a fraction of the time. */
export const go = (key = 'db', statement = '') => ({
  'go.mod': 'module example.org/db\n\ngo 1.24\n',
  'fn.go': `package main

func compose(request []byte, key string) []byte {
	${statement}
	database := join(text("apiVersion", "db.example.org/v1"), text("kind", "Database"))
	return field(2, field(2, field(1, []byte(key)), field(2, field(1, database))))
}
`,
  'main.go': `package main

import (
	"bytes"
	"encoding/binary"
	"flag"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"runtime/debug"
)

func join(parts ...[]byte) []byte { return bytes.Join(parts, nil) }

func has(request []byte, text string) bool { return bytes.Contains(request, []byte(text)) }

func field(number byte, parts ...[]byte) []byte {
	return append(binary.AppendUvarint([]byte{number<<3 | 2}, uint64(len(join(parts...)))), join(parts...)...)
}

func text(name, value string) []byte {
	return field(1, field(1, []byte(name)), field(2, field(3, []byte(value))))
}

func answer(w http.ResponseWriter, r *http.Request) {
	// Unlike net/http, a gRPC server does not survive a panic.
	defer func() {
		if cause := recover(); cause != nil {
			log.New(os.Stderr, "", 0).Fatalf("panic: %v\\n\\n%s", cause, bytes.SplitN(debug.Stack(), []byte("panic("), 2)[1])
		}
	}()
	request, _ := io.ReadAll(r.Body)
	response := compose(request, "${key}")
	w.Header().Set("Content-Type", "application/grpc")
	w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
	w.Write(append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(response))), response...))
}

func main() {
	network, address := flag.String("network", "tcp", ""), flag.String("address", ":9443", "")
	flag.Bool("insecure", false, "")
	flag.Parse()
	listener, err := net.Listen(*network, *address)
	if err != nil {
		log.Fatal(err)
	}
	server := http.Server{Handler: http.HandlerFunc(answer), Protocols: new(http.Protocols)}
	server.Protocols.SetUnencryptedHTTP2(true)
	log.Fatal(server.Serve(listener))
}
`,
});
