// What all parts of the playground share: finding and making elements, and asking the service.
//
// A user's SVG goes only into the text area and to the service. All that the service says is shown
// as text, and the page's security policy forbids making markup from strings.

export const byId = (id) => document.getElementById(id);

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

// Resolves to a successful response. Otherwise it throws an Error, which has the members of the
// service's problem if the service answered at all.
export async function ask(url, options = {}) {
  const token = byId("token").value.trim();
  const headers = token ? { Authorization: `Bearer ${encodeToken(token)}` } : {};
  const response = await fetch(url, { ...options, headers });
  if (response.ok) return response;
  if (response.status === 401) byId("token-field").hidden = false;
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(problem.detail), problem, { status: response.status });
}

// fetch() throws on a header that is not Latin-1, where the service should say "wrong token".
const encodeToken = (token) => token.replace(/[^ -~]/g, "?");

// The service words its problems for programmers. This gives a headline and a sentence for people.
export function explain({ status, detail = "" }) {
  const cause = detail.replace(/ \((--[\w-]+) raises it\)/, ". The service's $1 sets this limit");
  const sentence = `${cause.charAt(0).toUpperCase()}${cause.slice(1)}.`;
  switch (status) {
    case undefined:
      return ["The service does not answer", "Check that skserve is running. Your text is kept."];
    case 400:
      return ["A setting needs another value", sentence];
    case 401:
      return ["This service needs its token", "Enter it in the field at the top of the page."];
    case 404:
      return ["The document is no longer there", sentence];
    case 413:
      return ["This is too large to draw", sentence];
    case 422:
      return ["The SVG has a mistake", sentence];
    case 503:
      return ["The service is busy", "Try again in a moment."];
    case 504:
      return ["This takes too long to draw", "Try a smaller width, or fewer filters."];
    default:
      return ["The service could not draw this", sentence];
  }
}
