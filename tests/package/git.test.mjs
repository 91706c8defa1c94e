// Installs from a git URL. The builds share the checkout's tools and compiled dependencies.

import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { checkInstalled } from "./installed.mjs";
import { project, ROOT, run, scratch, VERDICT } from "./support.mjs";

const tools = process.env.FIELDLENS_TOOLS ?? join(ROOT, ".tools");
const env = {
  FIELDLENS_TOOLS: tools,
  CARGO_TARGET_DIR: resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target"),
  QUICK: "1",
  // What is tested is that it builds and installs, and optimising is most of a build's time.
  CARGO_PROFILE_QUICK_OPT_LEVEL: "0",
  CARGO_INCREMENTAL: "0",
  MAKEFLAGS: undefined,
};

/** A repository whose one commit is the checkout as it is now, committed or not. */
function snapshot() {
  const folder = scratch();
  for (const name of run(ROOT, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0")) {
    if (name && existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(folder, name));
  }
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];
  for (const words of ["init --quiet", "add --all", "commit --quiet --no-verify --message=Snapshot"]) {
    run(folder, [...git, ...words.split(" ")]);
  }
  return pathToFileURL(folder).href;
}

const url = snapshot();

test("npm builds the package and its page from a git URL", (t) =>
  checkInstalled(t, project(`git+${url}`, { flags: ["--prefer-offline"], env })));

test("a crate uses core as a git dependency", () => {
  const folder = scratch({
    "Cargo.toml": `
      [package]
      name = "fieldlens-user"
      edition = "2024"
      [dependencies]
      fieldlens = { git = "${url}" }
      [profile.dev]
      debug = false`,
    "src/main.rs": `
      use fieldlens::{Method, Request};
      fn main() -> Result<(), Box<dyn std::error::Error>> {
          let request = |manager: &str, mode: &str| {
              let config = format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: demo}}, data: {{mode: {mode}}}}}");
              let mut request = Request::new(Method::Apply, config);
              request.options.manager = Some(manager.into());
              request
          };
          let mut second = request("argo", "safe");
          second.live = Some(request("helm", "fast").run()?.result?.into());
          println!("{}", second.run()?.result.unwrap_err().message);
          Ok(())
      }`,
  });
  // The same versions as the checkout's, which are compiled already.
  cpSync(join(ROOT, "Cargo.lock"), join(folder, "Cargo.lock"));
  const PATH = join(tools, "rust/bin") + delimiter + process.env.PATH;
  assert.equal(run(folder, ["cargo", "run", "--quiet"], { env: { ...env, PATH } }), `${VERDICT}\n`);
});
