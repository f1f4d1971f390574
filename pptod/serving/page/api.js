// Requests to the server. Paths are relative, so that a proxy can put it under a prefix.

import { memory } from "./memory.js";

const TIMEOUT_MILLISECONDS = 60_000;

export class Failure extends Error {
  /** `status` is 0 where no answer came. `retryAfter` is in seconds. */
  constructor(message, status = 0, retryAfter = 0) {
    super(message);
    Object.assign(this, { status, retryAfter });
  }

  /** Customers are refused a conversation that is gone, and staff are told that there is none. */
  get isGone() {
    return this.status === 404 || (this.status === 401 && !memory.token);
  }
}

export const conversationPath = (id) => `conversations/${encodeURIComponent(id)}`;

/** The answer's JSON, or with `file` its bytes. */
export async function request(method, path, { body, key, token = memory.token, file = false } = {}) {
  const headers = {
    ...(body && { "Content-Type": "application/json" }),
    ...(key && { "Idempotency-Key": key }),
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const signal = file ? null : AbortSignal.timeout(TIMEOUT_MILLISECONDS);
  let response;
  try {
    response = await fetch(path, { method, headers, signal, cache: "no-store", body: body && JSON.stringify(body) });
    if (response.status === 204) return null;
    if (response.ok) return await (file ? response.blob() : response.json());
  } catch {
    throw new Failure("The assistant cannot be reached. Check your connection.");
  }
  const answer = await response.json().catch(() => null); // a proxy's error page is not JSON
  const message = typeof answer?.detail === "string" ? answer.detail : `Something went wrong (${response.status}).`;
  throw new Failure(message, response.status, Number(response.headers.get("Retry-After")) || 0);
}

/** `crypto.randomUUID` is missing from a page served over plain HTTP. */
export function newKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
