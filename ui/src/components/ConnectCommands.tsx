import type { ReactNode } from "react";
import { useDesktop } from "../queries";

export function ConnectCommands(): ReactNode {
  const server = `tomc -- "${useDesktop()?.program ?? "tomc"}" --mcp`;
  return (
    <dl className="commands">
      <dt>Claude Code</dt>
      <dd>claude mcp add --scope user {server}</dd>
      <dt>Codex</dt>
      <dd>codex mcp add {server}</dd>
    </dl>
  );
}
