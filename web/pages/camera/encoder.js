// A worker that makes JPEGs. On a page, Chrome puts that off until it is idle, which can take seconds.

const canvas = new OffscreenCanvas(1, 1);

onmessage = async ({ data: { picture, width, height, quality }, ports: [answer] }) => {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { alpha: false }).drawImage(picture, 0, 0, width, height);
  picture.close();
  answer.postMessage(await canvas.convertToBlob({ type: "image/jpeg", quality }).catch(() => null));
};
