// A notebook's output: a frame that holds the renderer, out of reach of the notebook's own styles and keys.
// It passes the frame's questions to the kernel, whose end is widget.py. framed.js runs inside.

function themeOf(element) {
  let ground = element;
  const isClear = (one) => getComputedStyle(one).backgroundColor === "rgba(0, 0, 0, 0)";
  while (ground !== document.documentElement && isClear(ground)) ground = ground.parentElement ?? ground.getRootNode().host;
  return { text: getComputedStyle(element).color, background: isClear(ground) ? "white" : getComputedStyle(ground).backgroundColor };
}

function render({ model, el }) {
  const name = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const frame = el.appendChild(Object.assign(document.createElement("iframe"), { title: "Shapley Explorer" }));
  // A transition tells when the notebook's colours change, as nothing else does.
  frame.style.cssText = "display: block; width: 100%; height: 640px; border: 0; transition: color 1ms";
  const tell = (message) => frame.contentWindow?.postMessage(message, "*");
  const tellTheme = () => tell({ theme: themeOf(frame) });
  const fromKernel = (reply) => {
    if (reply.frame !== name) return;
    if (reply.id === "page") frame.srcdoc = reply.text;
    else tell(reply);
  };
  const fromFrame = ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data.height) frame.style.height = `${data.height}px`;
    else if (data.kind === "theme") tellTheme();
    else model.send({ ...data, frame: name });
  };
  frame.addEventListener("transitionend", tellTheme);
  addEventListener("message", fromFrame);
  model.on("msg:custom", fromKernel);
  model.send({ kind: "page", id: "page", frame: name });
  return () => {
    removeEventListener("message", fromFrame);
    model.off("msg:custom", fromKernel);
  };
}

export default { render };
