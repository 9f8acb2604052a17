/**
 * A real OpenID Connect provider on loopback. It prints its issuer, and stops when its input is closed.
 * Anyone may sign in under any name. Those in FAULTS get an ID token that is wrong in just one way.
 */

import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const FAULTS = {
  "no-fault": {},
  "wrong-issuer": { iss: "http://127.0.0.1/another" },
  "wrong-audience": { aud: "another-application" },
  "wrong-nonce": { nonce: "another" },
  "wrong-key": {},
  expired: { exp: 1_000_000_000 },
};
const FORM = `<!doctype html><title>Provider</title><form method="post">
  <label>Staff name <input name="login"></label><button>Enter</button><button name="cancel">Cancel</button></form>`;

const newKey = () => generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
const [key, anotherKey] = [newKey(), newKey()];
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  clients: [{ client_id: "tdag", client_secret: "secret", redirect_uris: [process.argv[2]] }],
  jwks: { keys: [key.export({ format: "jwk" })] },
  cookies: { keys: ["for tests"] },
  claims: { openid: ["sub"], profile: ["preferred_username"] },
  pkce: { required: () => true },
  // The built-in pages fetch a font from the internet.
  features: { devInteractions: { enabled: false } },
  renderError: (context, error) => void (context.body = error),
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, preferred_username: `${sub}@staff.example` }) }),
  async loadExistingGrant({ oidc }) {
    const grant = new provider.Grant({ clientId: "tdag", accountId: oidc.session.accountId });
    grant.addOIDCScope("openid profile");
    await grant.save();
    return grant;
  },
});

provider.use(async (context, next) => {
  await next();
  if (!context.body?.id_token) return;
  const [header, payload] = context.body.id_token.split(".");
  const claims = JSON.parse(Buffer.from(payload, "base64url"));
  if (!(claims.sub in FAULTS)) return;
  const signed = `${header}.${Buffer.from(JSON.stringify({ ...claims, ...FAULTS[claims.sub] })).toString("base64url")}`;
  const signature = sign("sha256", Buffer.from(signed), claims.sub === "wrong-key" ? anotherKey : key);
  context.body.id_token = `${signed}.${signature.toString("base64url")}`;
});

const answer = provider.callback();
server.on("request", async (request, response) => {
  if (!request.url.startsWith("/interaction/")) return answer(request, response);
  if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(FORM);
  const sent = new URLSearchParams(await text(request));
  const result = sent.has("cancel") ? { error: "access_denied" } : { login: { accountId: sent.get("login") } };
  await provider.interactionFinished(request, response, result);
});

console.log(`issuer ${issuer}`);
process.stdin.on("end", () => process.exit()).resume();
