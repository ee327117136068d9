// SDL_image's decoders and encoders. SDL2_image/image.h has the contracts.
/** @import { Provider } from "../types.js" */
import { hasCanvas, newCanvas, unavailable } from "../media/canvas.js";
import { decodePNG, encodePNG } from "../media/png.js";

const png = 1;

/**
 * A canvas keeps the pixels of a JPEG file as they are, since those are opaque.
 * @type {(file: Uint8Array<ArrayBuffer>, width: number, height: number) => Promise<Uint8ClampedArray>}
 */
async function decodeJPEG(file, width, height) {
  const image = await createImageBitmap(new Blob([file]), { colorSpaceConversion: "none" }), canvas = newCanvas(width, height);
  if (image.width !== width || image.height !== height) throw new RangeError();
  canvas.drawImage(image, 0, 0);
  image.close();
  return canvas.getImageData(0, 0, width, height).data;
}

/** @type {(pixels: Uint8Array, width: number, height: number, quality: number) => Promise<Blob>} */
function encodeJPEG(pixels, width, height, quality) {
  const canvas = newCanvas(width, height), opaque = Uint8ClampedArray.from(pixels, (value, i) => (i % 4 < 3 ? value : 255));
  canvas.putImageData(new ImageData(opaque, width, height), 0, 0);
  return canvas.canvas.convertToBlob({ type: "image/jpeg", quality: quality / 100 });
}

/** @type {Provider} */
export function picture_decode(guest, type, file, size, pixels, width, height) {
  if (type !== png && !hasCanvas()) return unavailable;
  const decode = type === png ? decodePNG : decodeJPEG;
  const decoded = guest.await(async () => decode(guest.slice(file, size).slice(), width, height).catch(() => undefined))?.value;
  if (decoded) guest.slice(pixels, decoded.length).set(decoded);
  return Boolean(decoded);
}

/** @type {Provider} */
export function picture_encode(guest, type, file, capacity, pixels, width, height, quality) {
  if (type !== png && !hasCanvas()) return unavailable;
  if (!width || !height) return 0;
  const encode = type === png ? encodePNG : encodeJPEG;
  const work = () => encode(guest.slice(pixels, 4 * width * height), width, height, quality).then((blob) => blob.arrayBuffer());
  const encoded = new Uint8Array(guest.await(() => work().catch(() => undefined))?.value ?? []);
  if (encoded.length <= capacity) guest.slice(file, encoded.length).set(encoded);
  return encoded.length;
}
