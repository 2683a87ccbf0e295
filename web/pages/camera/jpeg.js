// The frame that a video shows, as a JPEG.

// Safari has no OffscreenCanvas before 16.4, and does not keep a page's own canvas waiting.
const encoder = window.OffscreenCanvas && new Worker(new URL("encoder.js", import.meta.url));
const canvas = document.createElement("canvas");

/** Takes the frame at once. Resolves to null if it cannot be encoded. */
export async function jpegOf(video, { width, height, quality }) {
  if (!encoder) {
    Object.assign(canvas, { width, height }).getContext("2d").drawImage(video, 0, 0, width, height);
    return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
  }
  const [picture, { port1, port2 }] = [await createImageBitmap(video), new MessageChannel()];
  encoder.postMessage({ picture, width, height, quality }, [picture, port2]);
  const { data } = await new Promise((resolve) => (port1.onmessage = resolve));
  port1.close();
  return data;
}
