#!/usr/bin/env node
// Starts the `tomc` program, which npm has installed as the optional dependency for this system.
"use strict";

const { spawn } = require("node:child_process");

const PASSED_SIGNALS = ["SIGHUP", "SIGINT", "SIGTERM"];

function findProgram() {
  const name = `tomc-memory-${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "tomc.exe" : "tomc";
  try {
    return require.resolve(`${name}/bin/${file}`);
  } catch {
    console.error(`error: The package ${name}, which holds the program, is not installed.`);
    console.error("Install tomc-memory again without --omit=optional. If that fails, this system has no package.");
    process.exit(1);
  }
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });

// An assistant stops its server with a signal, which has to reach the program itself.
for (const signal of PASSED_SIGNALS) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => {
  console.error(`error: The program could not be started: ${error.message}`);
  process.exit(1);
});
child.on("exit", (code, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(code ?? 1);
});
