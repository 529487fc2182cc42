// Builds the page as one HTML file. `scripts/web.sh` makes the engine's bindings first.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

const repository = resolve(import.meta.dirname, "../../..");
const output = join(repository, "target/web");

const engineCode = readFileSync(join(output, "bindings/engine_bg.wasm"));

/** The fixture that each sample is made of. */
const SAMPLES = {
  chummer: "chummer/v1/mentors.xml",
  optolith: "optolith/v2",
  poi: "poi/v1/resources",
  effects: "effects/v1/effects.txt",
  uniforge: "uniforge/powers.csv",
};

/** Each file at or under `path`, as its name within the sample and its bytes in base64. */
function sampleFiles(path: string, name: string): [string, string][] {
  if (statSync(path).isFile()) return [[name, readFileSync(path, "base64")]];
  return readdirSync(path).flatMap((entry) => sampleFiles(join(path, entry), `${name}/${entry}`));
}

function samples() {
  const entries = Object.entries(SAMPLES).map(([format, fixture]) => {
    const name = format === "optolith" ? "Data" : basename(fixture);
    return [format, sampleFiles(join(repository, "fixtures", fixture), name)];
  });
  return Object.fromEntries(entries);
}

/** Puts the script, the styles and the compressed engine into the page. */
function singleFile(): Plugin {
  return {
    name: "single-file",
    enforce: "post",
    generateBundle(_, bundle) {
      let [html, script, style] = ["", "", ""];
      for (const [name, item] of Object.entries(bundle)) {
        if (item.type === "chunk") script += item.code;
        else if (name.endsWith(".css")) style += item.source;
        else if (name.endsWith(".html")) html = String(item.source);
        else this.error(`${name} would be a second file`);
        delete bundle[name];
      }
      const engine = gzipSync(engineCode, { level: 9 });
      const scripts = [
        `<script type="application/gzip" id="engine">${engine.toString("base64")}</script>`,
        `<script type="module">${script.replace(/<(?=\/script|!--)/gi, "\\x3C")}</script>`,
      ];
      const source = html
        .replace(/<script type="module".*<\/script>/, "")
        .replace(/<link rel="stylesheet".*>/, () => `<style>${style}</style>`)
        .replace("</body>", () => `${scripts.join("\n")}\n</body>`);
      this.emitFile({ type: "asset", fileName: "loreport.html", source });
    },
  };
}

export default defineConfig({
  plugins: [singleFile()],
  resolve: { alias: { "#bindings": join(output, "bindings/engine.js") } },
  define: {
    SAMPLE_FILES: JSON.stringify(samples()),
    ENGINE_ID: JSON.stringify(createHash("sha256").update(engineCode).digest("hex")),
  },
  build: { outDir: output, emptyOutDir: false, modulePreload: false, reportCompressedSize: false },
});
