export const htmlResponse = (html: string): Response =>
  new Response(html, { headers: { "content-type": "text/html; charset=UTF-8" } });

export const seeOther = (location: string): Response => new Response(null, { status: 303, headers: { location } });
