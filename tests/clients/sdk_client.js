// Links and reads with an official TypeScript SDK: `node sdk_client.js SDK MODE URL`.
// Prints the sign-in URL, then the revision and the read, each as a line of JSON.

import { once } from "node:events";
import { createServer } from "node:http";

const [sdk, mode, url] = process.argv.slice(2);
const modules = { 1: ["sdk/client/index.js", "sdk/client/streamableHttp.js", "sdk/client/auth.js"], 2: ["client"] };
const { Client, StreamableHTTPClientTransport, UnauthorizedError } = Object.assign(
  {},
  ...(await Promise.all(modules[sdk].map((name) => import(`@modelcontextprotocol/${name}`)))),
);

const callback = createServer().listen(0, "127.0.0.1");
await once(callback, "listening");
const redirectUrl = `http://127.0.0.1:${callback.address().port}/callback`;

const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: `TypeScript SDK ${sdk}`, redirect_uris: [redirectUrl] },
  redirectToAuthorization: (signInUrl) => console.log(JSON.stringify(signInUrl)),
};
for (const name of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
  authProvider[name] = () => kept[name];
  authProvider[`save${name[0].toUpperCase()}${name.slice(1)}`] = (value) => void (kept[name] = value);
}

const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const newClient = () => new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });

const unauthorized = newTransport();
await newClient()
  .connect(unauthorized)
  .catch((error) => {
    if (!(error instanceof UnauthorizedError)) throw error;
  });
const [request, response] = await once(callback, "request");
response.end("Linked");
const answer = new URL(request.url, redirectUrl).searchParams;
await unauthorized.finishAuth(sdk === "1" ? answer.get("code") : answer);

const [client, transport] = [newClient(), newTransport()];
await client.connect(transport);
const { tools } = await client.listTools();
const { content } = await client.callTool({ name: "read_page", arguments: {} });
console.log(JSON.stringify({ revision: transport.protocolVersion, tools: tools.length, read: content[0].text }));
await client.close();
callback.closeAllConnections();
callback.close();
