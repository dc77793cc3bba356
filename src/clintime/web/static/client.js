// Talking to the annotation server.

const TOKEN = new URLSearchParams(location.search).get("token");

/** Never rejects: a failure has `ok` false and a `message`. */
async function call(path, body) {
  const request = { headers: { "X-Token": TOKEN, "Content-Type": "application/json" } };
  try {
    const response = await fetch(path, body ? { ...request, method: "POST", body: JSON.stringify(body) } : request);
    const content = await response.json();
    if (response.ok) return { ok: true, content };
    return { ok: false, status: response.status, field: content.field, message: content.message ?? `The server refused this (${response.status}).` };
  } catch {
    return { ok: false, message: "Not saved: the server does not answer. Is `clintime annotate` still running?" };
  }
}
