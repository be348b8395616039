import createClient from "openapi-fetch";
import type { paths } from "./types";

/** A refusal by the server, or with status 0, no answer at all. The message is meant for users. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly body?: unknown,
  ) {
    super(messageOf(status, body));
  }
}

function messageOf(status: number, body: unknown): string {
  if (status === 0) return "The server cannot be reached. Check the connection and try again.";
  if (body instanceof Object && "detail" in body && typeof body.detail === "string") {
    return body.detail;
  }
  return `The server could not answer (error ${status}). Its log has the cause.`;
}

export function csrfToken(): string {
  return /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";
}

/** Emits "lost" whenever the server says that nobody is signed in. */
export const sessionEvents = new EventTarget();

export const api = createClient<paths>();

api.use({
  onRequest({ request }) {
    if (request.method !== "GET") request.headers.set("X-CSRFToken", csrfToken());
  },
  onResponse({ response }) {
    if (response.status === 401) sessionEvents.dispatchEvent(new Event("lost"));
  },
  onError: () => new ApiError(0),
});

/** The data of an answer, or an `ApiError`. */
export async function unwrap<Data>(
  request: Promise<{ data?: Data; error?: unknown; response: Response }>,
): Promise<Data> {
  const { data, error, response } = await request;
  if (!response.ok) throw new ApiError(response.status, error);
  return data as Data;
}
