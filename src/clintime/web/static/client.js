// Talking to the annotation server.

const TOKEN = new URLSearchParams(location.search).get("token");
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** Never rejects: a failure has `ok` false and a `message`, and `isAway` where the same request may work later. */
async function call(path, body, signal) {
  const request = { signal, headers: { "X-Token": TOKEN, "Content-Type": "application/json" } };
  let response;
  try {
    response = await fetch(path, body ? { ...request, method: "POST", body: JSON.stringify(body) } : request);
    if (response.ok) return { ok: true, content: await response.json() };
  } catch {
    return { ok: false, isAway: true, message: "The server does not answer. Is `clintime annotate` still running?" };
  }
  const { status } = response;
  const { field, message = `The server refused this (${status}).` } = await response.json().catch(() => ({}));
  return { ok: false, isAway: status === 401, status, field, message };
}
