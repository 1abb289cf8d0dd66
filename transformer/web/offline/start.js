// The only script of an exported file that is not compressed. It unpacks the others, and runs them.

/** The bytes that were compressed with gzip, and then written in base 64. */
window.inflated = (base64) => {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip")));
};

(async () => {
  const [code, scenes] = ["code", "scenes"].map((id) =>
    inflated(document.getElementById(id).textContent).json(),
  );
  const { styles, modules } = await code;
  const asUrl = ([name, source]) => [
    name,
    `data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`,
  ];
  const imports = Object.fromEntries(Object.entries(modules).map(asUrl));
  const add = (tag, more) => document.head.append(Object.assign(document.createElement(tag), more));
  add("style", { textContent: styles });
  add("script", { type: "importmap", textContent: JSON.stringify({ imports }) });
  // Asked for all at once, they do not wait for one another's imports.
  const loading = Object.fromEntries(Object.keys(modules).map((name) => [name, import(name)]));
  const { start } = await loading["lab/web/offline/page.js"];
  await start(await scenes);
})();
