// Runs precompile.py in Pyodide, under Deno: bytecode must come from the Python that will run it.
import { loadPyodide } from "pyodide";

const python = await loadPyodide();
python.FS.mkdir("/work");
python.FS.mount(python.FS.filesystems.NODEFS, { root: Deno.cwd() }, "/work");
python.FS.chdir("/work");
python.runPython(Deno.readTextFileSync("precompile.py"));
