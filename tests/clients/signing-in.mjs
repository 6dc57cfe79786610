// The official MCP client, which signs in at the address that it is given. It prints the consent page's address, and
// then for each line of its input saves that as a note, and prints what came of it.

import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const listener = createServer((_, response) => response.end("Signed in")).listen(0, "127.0.0.1");
await once(listener, "listening");
const redirectUrl = `http://127.0.0.1:${listener.address().port}/callback`;

const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "Official <client>", redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => (kept.discovery = discovery),
  invalidateCredentials: () => delete kept.tokens,
  redirectToAuthorization: (url) => (kept.pageUrl = url),
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(process.argv[2]), { authProvider });
const newClient = () => new Client({ name: "official", version: "1" });

const refused = newTransport();
await newClient()
  .connect(refused)
  .catch(() => console.log(String(kept.pageUrl)));
const [request] = await once(listener, "request");
await refused.finishAuth(new URL(request.url, redirectUrl).searchParams);
const client = newClient();
await client.connect(newTransport());

for await (const content of createInterface({ input: process.stdin })) {
  const saving = client.callTool({ name: "remember_memory", arguments: { name: "shop", content } });
  console.log(await saving.then((result) => result.content[0].text.split("\n")[0], String));
}
process.exit();
