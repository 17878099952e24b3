// A worker with nothing to start, to tell what starting workerd itself takes.
export default { fetch: () => new Response() };
