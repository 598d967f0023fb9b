// node in_pyodide.mjs SITE WHEELS ARGUMENT...
// Runs this checkout's tests on the site's own Pyodide and trsat, with the wheels in WHEELS added.

import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const [site, wheels, ...options] = process.argv.slice(2);
const runtime = resolve(site, "static/pyodide");
const { loadPyodide } = await import(pathToFileURL(resolve(runtime, "pyodide.mjs")));
const pyodide = await loadPyodide({ indexURL: runtime, env: { PYTHONDONTWRITEBYTECODE: "1" } });

const wheelsIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".whl") && !name.startsWith("widgetsnbextension-"))
    .map((name) => resolve(folder, name));
const kernel = resolve(site, "extensions/@jupyterlite/pyodide-kernel-extension/static/pypi");
await pyodide.loadPackage([runtime, kernel, wheels].flatMap(wheelsIn), { messageCallback() {} });

pyodide.mountNodeFS("/checkout", fileURLToPath(new URL("../..", import.meta.url)));
pyodide.mountNodeFS("/site", resolve(site));
pyodide.globals.set("options", pyodide.toPy(options));
process.exit(
  pyodide.runPython(`
import os, sys, pytest
import trsat_lib  # before the checkout is on the path, so that a file that the site lacks is missed
os.chdir("/checkout")
os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = "/tmp/hypothesis"
assert sys.maxsize == 2**31 - 1
int(pytest.main(["--config-file=tests/live/pyodide.ini", "--rootdir=.", "--confcutdir=.", *options]))
`),
);
