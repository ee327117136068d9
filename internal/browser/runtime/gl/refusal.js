// The errors of OpenGL that are found before a call reaches WebGL.

export const invalidEnum = 0x500, invalidValue = 0x501, invalidOperation = 0x502;

/** Ends a call when it is thrown. The program goes on, and gets the code from glGetError. */
export class Refusal {
  /** @param {number} code */
  constructor(code) {
    this.code = code;
  }
}
