import { DEFINES_COMPOSE } from '../../engine/pipeline/step-scripts.ts';
import { SOURCE_ROOT } from '../crashes.ts';
import { SCRIPT_ROOT, TRACE_DESCRIPTOR } from './tracer.ts';

/**
 * Defines `trace(models)`, which puts a probe before each statement of the repository's functions as they are imported,
 * and before each operand that is evaluated only sometimes. Python's own tracing tells only lines, differs between
 * releases, and slows down Pydantic and protobuf as well.
 *
 * It does the same for a script that is given to `exec`. With `None` for the models it traces only those, and is silent
 * until it meets one.
 */
export const PYTHON_TRACER = `
def trace(models):
    import ast, builtins, hashlib, importlib.machinery, itertools, json, logging, os, re, sys, threading
    ran, spans, numbers = set(), {}, itertools.count()
    builtins.__crosscheck__ = ran.add
    OPERANDS = {ast.IfExp: ("body", "orelse"), ast.Lambda: ("body",), ast.DictComp: ("key", "value"),
                ast.ListComp: ("elt",), ast.SetComp: ("elt",), ast.GeneratorExp: ("elt",)}

    def add_probes(node, found, is_called):
        def probe(code):
            number = next(numbers)
            found.append((number, code.lineno, code.col_offset, code.end_lineno, code.end_col_offset))
            return ast.Call(ast.Name("__crosscheck__", ast.Load()), [ast.Constant(number)], [])
        def probed(operand):
            return ast.copy_location(ast.BoolOp(ast.Or(), [probe(operand), operand]), operand)

        # Before Python 3.12, what is in an f-string has no true position.
        if isinstance(node, ast.JoinedStr):
            return
        is_called = is_called or isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
        for child in ast.iter_child_nodes(node):
            add_probes(child, found, is_called)
        if not is_called:
            return
        for name in OPERANDS.get(type(node), ()):
            setattr(node, name, probed(getattr(node, name)))
        if isinstance(node, ast.BoolOp):
            node.values[1:] = map(probed, node.values[1:])
        for name, block in ast.iter_fields(node):
            if isinstance(block, list) and block and isinstance(block[0], ast.stmt):
                is_text = isinstance(block[0], ast.Expr) and isinstance(block[0].value, ast.Constant)
                pairs = [(ast.copy_location(ast.Expr(probe(code)), code), code) for code in block[is_text:]]
                block[is_text:] = itertools.chain(*pairs)

    loader = importlib.machinery.SourceFileLoader
    compile_source = loader.source_to_code

    def source_to_code(self, source, path, *args, **options):
        file = os.path.normpath(path)
        if file.startswith("${SOURCE_ROOT}/") and not file.startswith(models + "/"):
            source, found = ast.parse(source, path), []
            add_probes(source, found, False)
            ast.fix_missing_locations(source)
            spans[file] = found
        return compile_source(self, source, path, *args, **options)

    scripts, execute = {}, builtins.exec

    def execute_script(source, globals=None, locals=None, **options):
        if globals is None:
            caller = sys._getframe(1)
            globals, locals = caller.f_globals, caller.f_locals if locals is None else locals
        elif isinstance(source, str) and re.search(r"${DEFINES_COMPOSE.source}", source):
            name = "${SCRIPT_ROOT}/" + hashlib.sha256(source.encode()).hexdigest()
            if name not in scripts:
                tree, found = ast.parse(source, "<string>"), []
                add_probes(tree, found, False)
                code = compile(ast.fix_missing_locations(tree), "<string>", "exec")
                if models is None and not scripts:
                    os.write(${TRACE_DESCRIPTOR}, b"\\n")
                    answering.start()
                scripts[name] = code, found
            source = scripts[name][0]
        return execute(source, globals, locals, **options)

    def answer():
        with open(${TRACE_DESCRIPTOR}, "w") as channel:
            while os.read(${TRACE_DESCRIPTOR}, 1):
                used = {name: found for name, (_, found) in scripts.copy().items() if any(span[0] in ran for span in found)}
                report = {file: [(*span, number in ran) for number, *span in found] for file, found in {**spans, **used}.items()}
                ran.clear()
                print(json.dumps(report), file=channel, flush=True)

    builtins.exec = execute_script
    # gRPC logs the traceback of an exception, but prints nothing until its logger has a handler.
    logging.getLogger("grpc").addHandler(logging.StreamHandler())
    answering = threading.Thread(target=answer, daemon=True)
    if models is not None:
        loader.source_to_code = source_to_code
        answering.start()
`;
