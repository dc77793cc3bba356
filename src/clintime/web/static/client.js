// Talking to the annotation server.

let token = new URLSearchParams(location.search).get("token");
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** Never rejects: a failure has `ok` false and a `message`, and `isAway` where the same request may work later. */
async function call(path, body, signal) {
  const request = { signal, headers: { "X-Token": token, "Content-Type": "application/json" } };
  let response;
  try {
    response = await fetch(path, body ? { ...request, method: "POST", body: JSON.stringify(body) } : request);
    if (response.ok) return { ok: true, content: await response.json() };
  } catch {
    return { ok: false, isAway: true, message: "The server does not answer. Is `clintime annotate` still running?" };
  }
  const { status } = response;
  const { field, challenge, message = `The server refused this (${status}).` } = await response.json().catch(() => ({}));
  if (status === 401 && challenge && path !== "/secret") await renewToken(challenge);
  return { ok: false, isAway: status === 401, status, field, message };
}

/** Held in memory only, and never sent. */
const secret = call("/secret").then((answer) => answer.content?.secret);

/** Each launch of the server has a new token, which only a page that knows the secret can work out. */
async function renewToken(challenge) {
  if (!(await secret)) return;
  const bytes = (text) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(await secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(challenge)));
  token = [...signature].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  history.replaceState(history.state, "", `?token=${token}${location.hash}`);
}
