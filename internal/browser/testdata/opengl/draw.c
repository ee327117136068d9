// Draws with OpenGL ES 2 and prints what it reads back. draw.txt has what the specification makes of it.
#define GL_GLEXT_PROTOTYPES
#include <SDL.h>
#include <SDL_opengles2.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 8, POSITION = 0, COLOUR = 1 };

static SDL_Window *window;
static const GLfloat square[] = {-1, -1, 1, -1, -1, 1, 1, 1};
static const char vertex_shader[] =
    "attribute vec3 position; attribute vec4 colour; uniform mat2 turn; varying vec4 tint; varying vec2 place;"
    "void main() { tint = colour; place = position.xy * .5 + .5; gl_Position = vec4(turn * position.xy, position.z, 1); }";

// show prints the lower left and the upper right pixel, and any error, and clears.
static void show(const char *what) {
  GLubyte p[SIDE * SIDE * 4], *q = p + sizeof p - 4;
  glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, p);
  printf("%s: %02x%02x%02x %02x%02x%02x", what, p[0], p[1], p[2], q[0], q[1], q[2]);
  GLenum error = glGetError();
  printf(error ? " error %x\n" : "\n", error);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static GLint integer(GLenum what) {
  GLint value = -1;
  glGetIntegerv(what, &value);
  return value;
}

static GLuint compile(GLenum type, const char *text) {
  GLuint shader = glCreateShader(type);
  glShaderSource(shader, 2, (const char *[]){"precision mediump float;cut off", text}, (GLint[]){24, -1});
  glCompileShader(shader);
  return shader;
}

static GLuint use(const char *fragment_shader) {
  GLuint program = glCreateProgram(), shaders[] = {compile(GL_VERTEX_SHADER, vertex_shader), compile(GL_FRAGMENT_SHADER, fragment_shader)};
  for (int i = 0; i < 2; i++) glAttachShader(program, shaders[i]), glDeleteShader(shaders[i]);
  glBindAttribLocation(program, POSITION, "position");
  glBindAttribLocation(program, COLOUR, "colour");
  glLinkProgram(program);
  glUseProgram(program);
  glUniformMatrix2fv(glGetUniformLocation(program, "turn"), 1, GL_FALSE, (GLfloat[]){1, 0, 0, 1});
  glVertexAttribPointer(POSITION, 2, GL_FLOAT, GL_FALSE, 0, square);
  glEnableVertexAttribArray(POSITION);
  glDisableVertexAttribArray(COLOUR);
  return program;
}

static void use_tint(void) { use("varying vec4 tint; void main() { gl_FragColor = tint; }"); }
static void fill(void) { glDrawArrays(GL_TRIANGLE_STRIP, 0, 4); }

static void contexts(void) {
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  if (!SDL_GL_CreateContext(window)) puts(SDL_GetError());
  SDL_GL_ResetAttributes();
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  if (!SDL_GL_CreateContext(window)) puts(SDL_GetError());
  SDL_GL_ResetAttributes();
  for (int on = 0; on < 2; on++) {
    int depth, stencil, alpha;
    SDL_GL_DeleteContext(SDL_GL_GetCurrentContext());
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 16 * on);
    SDL_GL_SetAttribute(SDL_GL_STENCIL_SIZE, 8 * on);
    SDL_GL_SetAttribute(SDL_GL_ALPHA_SIZE, 8 * on);
    if (!SDL_GL_CreateContext(window)) puts(SDL_GetError()), exit(1);
    SDL_GL_GetAttribute(SDL_GL_DEPTH_SIZE, &depth);
    SDL_GL_GetAttribute(SDL_GL_STENCIL_SIZE, &stencil);
    SDL_GL_GetAttribute(SDL_GL_ALPHA_SIZE, &alpha);
    printf("depth %d, stencil %d, alpha %d\n", depth >= 16, stencil, alpha);
  }
  SDL_GLContext first = SDL_GL_GetCurrentContext(), second = SDL_GL_CreateContext(window);
  glEnable(GL_BLEND);
  SDL_GL_MakeCurrent(window, first);
  SDL_GL_DeleteContext(second);
  printf("another context's state: %d\n", glIsEnabled(GL_BLEND));
  printf("%s; %s\n", glGetString(GL_VERSION), glGetString(GL_SHADING_LANGUAGE_VERSION));
  printf("extensions: %d %d\n", SDL_GL_ExtensionSupported("GL_OES_vertex_array_object"), SDL_GL_ExtensionSupported("GL_OES_vertex"));
  printf("addresses: %d %d\n", SDL_GL_GetProcAddress("glClear") == glClear, !SDL_GL_GetProcAddress("glBegin"));
}

static void uniforms(void) {
  GLuint program = use("uniform vec3 parts[3]; uniform ivec2 n; struct S { float f; }; uniform S s[2];"
                       "void main() { gl_FragColor = vec4((parts[0] + parts[1] + parts[2]) * float(n.y) * s[1].f, 1); }");
  GLint parts = glGetUniformLocation(program, "parts");
  glUniform3fv(parts, 3, (GLfloat[]){.2, 0, 0, 0, .4, 0, 0, 0, .6});
  glUniform2iv(glGetUniformLocation(program, "n"), 1, (GLint[]){0, 2});
  glUniform1f(glGetUniformLocation(program, "s[1].f"), .5);
  fill(), show("uniforms");
  glUniform3f(glGetUniformLocation(program, "parts[1]"), 0, 1, 0);
  glUniform3fv(parts + 2, 1, (GLfloat[]){0, 0, .8});
  glUniform3fv(parts, 0, NULL);
  glUniform1f(glGetUniformLocation(program, "absent"), 1);
  fill(), show("elements");
  GLfloat part[3];
  glGetUniformfv(program, parts + 2, part);
  GLint longest, size;
  glGetProgramiv(program, GL_ACTIVE_ATTRIBUTE_MAX_LENGTH, &longest);
  printf("part %.1f, longest attribute %d, position at %d\n", part[2], longest, glGetAttribLocation(program, "position"));
  GLint count;
  glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
  for (int i = 0; i < count; i++) {
    char name[4];
    GLsizei length;
    GLenum type;
    glGetActiveUniform(program, i, sizeof name, &length, &size, &type, name);
    if (size > 1) printf("array: %s, length %d, size %d, type %x\n", name, length, size, type);
  }
  GLuint shaders[2];
  GLint deleted;
  glGetAttachedShaders(program, 2, &count, shaders);
  glGetShaderiv(shaders[0], GL_DELETE_STATUS, &deleted);
  printf("%d attached, deleted %d, current %d\n", count, deleted, integer(GL_CURRENT_PROGRAM) == program);
}

static void logs(void) {
  GLuint shader = compile(GL_FRAGMENT_SHADER, "void main() { mistake; }");
  GLint compiled, room, source_room;
  GLsizei length;
  char text[1000];
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  glGetShaderiv(shader, GL_INFO_LOG_LENGTH, &room);
  glGetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &source_room);
  glGetShaderInfoLog(shader, sizeof text, &length, text);
  printf("compiled %d, log names it %d, lengths agree %d\n", compiled, !!strstr(text, "mistake"), room == length + 1);
  glGetShaderSource(shader, 10, NULL, text);
  printf("source: %s, of %d\n", text, source_room);
  glDeleteShader(shader);
  printf("still a shader: %d\n", glIsShader(shader));
}

static void arrays(void) {
  static const struct { GLfloat x, y; GLubyte colour[4]; } vertices[] = {
      {9, 9}, {-1, -1, {255}}, {.5, -1, {255}}, {-1, .5, {255}}, {1, 1, {0, 255}}, {-.5, 1, {0, 255}}, {1, -.5, {0, 255}}};
  use_tint();
  glVertexAttribPointer(POSITION, 2, GL_FLOAT, GL_FALSE, sizeof *vertices, vertices);
  glVertexAttribPointer(COLOUR, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof *vertices, vertices->colour);
  glEnableVertexAttribArray(COLOUR);
  glDrawArrays(GL_TRIANGLES, 4, 3), show("client vertices");
  glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){3, 1, 2}), show("client indices");
  glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_INT, (GLuint[]){6, 5, 4, 3, 2, 1}), show("32-bit indices");
  printf("bound: %d %d\n", integer(GL_ARRAY_BUFFER_BINDING), integer(GL_ELEMENT_ARRAY_BUFFER_BINDING));

  GLuint buffers[2];
  glGenBuffers(2, buffers);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[0]);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, 12, NULL, GL_DYNAMIC_DRAW);
  glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 6, 6, (GLushort[]){4, 5, 6});
  glVertexAttribPointer(COLOUR, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, (GLubyte[7][4]){[4] = {0, 0, 255}, {0, 0, 255}, {0, 0, 255}});
  glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, (void *)6), show("index buffer");
  glDrawElements(GL_TRIANGLES, 4, GL_UNSIGNED_SHORT, (void *)6), show("past its end");
  glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
  glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
  glVertexAttribPointer(COLOUR, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof *vertices, (void *)8);
  glDrawArrays(GL_TRIANGLES, 1, 6), show("buffer and client");
  GLint size, source;
  void *pointer;
  glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
  glGetVertexAttribiv(POSITION, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &source);
  glGetVertexAttribPointerv(POSITION, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
  printf("size %d, source %d, pointer %d\n", size, source, pointer == vertices);

  GLuint array;
  glGenVertexArraysOES(1, &array);
  ((PFNGLBINDVERTEXARRAYOESPROC)SDL_GL_GetProcAddress("glBindVertexArrayOES"))(array);
  glVertexAttribPointer(POSITION, 2, GL_FLOAT, GL_FALSE, sizeof *vertices, 0);
  glEnableVertexAttribArray(POSITION);
  glVertexAttrib4fv(COLOUR, (GLfloat[]){1, 1, 0, 1});
  glDrawArrays(GL_TRIANGLES, 1, 3), show("array object");
  glDeleteVertexArraysOES(1, &array);
  glDrawArrays(GL_TRIANGLES, 1, 3), show("the default again");
  glDeleteBuffers(2, buffers);

  // WebGL takes neither so long a stride, nor an odd one.
  static char spread[4 * 301];
  for (int i = 0; i < 4; i++) memcpy(spread + 1 + 301 * i, square + 2 * i, 8);
  glVertexAttribPointer(POSITION, 2, GL_FLOAT, GL_FALSE, 301, spread + 1);
  glVertexAttribPointer(COLOUR, 3, GL_UNSIGNED_BYTE, GL_TRUE, 0, (GLubyte[]){0x11, 0, 0, 0, 0x22, 0, 0, 0, 0x33});
  glVertexAttribDivisorANGLE(COLOUR, 1);
  glEnable(GL_BLEND), glBlendFunc(GL_ONE, GL_ONE);
  glDrawArraysInstancedANGLE(GL_TRIANGLE_STRIP, 0, 4, 3), show("instances");
  glDrawElementsInstancedANGLE(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 2}, 2), show("indexed instances");
  glDisable(GL_BLEND), glVertexAttribDivisorANGLE(COLOUR, 0);
}

static void textures(void) {
  use("uniform sampler2D image; varying vec2 place; void main() { gl_FragColor = texture2D(image, place); }");
  glBindTexture(GL_TEXTURE_2D, 1); // a name that glGenTextures has not given
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, (GLint[]){GL_NEAREST});
  static const GLubyte bytes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 2, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, bytes);
  fill(), show("rows of 8 bytes");
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGB, GL_UNSIGNED_BYTE, bytes);
  fill(), show("rows of 6 bytes");
  _Alignas(2) static const GLubyte odd[] = {0, 0x1f, 0xf8};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, odd + 1);
  fill(), show("565 at an odd address");
  glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 1, 1, 0, GL_LUMINANCE, GL_FLOAT, (GLfloat[]){.4});
  fill(), show("floats");

  GLuint texture, framebuffer, depth;
  glGenTextures(1, &texture), glGenFramebuffers(1, &framebuffer), glGenRenderbuffers(1, &depth);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
  glGenerateMipmap(GL_TEXTURE_2D);
  glBindRenderbuffer(GL_RENDERBUFFER, depth);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, 1, 2);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
  GLint attached;
  glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &attached);
  printf("complete %d, attached %d\n", glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, attached);
  glClearColor(1, .2, 0, 1), glClear(GL_COLOR_BUFFER_BIT), glClearColor(0, 0, 0, 0);
  GLuint rows[] = {7, 7, 7, 7};
  glPixelStorei(GL_PACK_ALIGNMENT, 8);
  glReadPixels(0, 0, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE, rows);
  printf("packed: %x %x %x %x\n", rows[0], rows[1], rows[2], rows[3]);
  glDeleteFramebuffers(1, &framebuffer);
  fill(), show("drawn texture");
  glDeleteTextures(1, &texture);
  printf("textures: %d %d, bound %d\n", glIsTexture(1), glIsTexture(texture), integer(GL_TEXTURE_BINDING_2D));
}

static void tests(void) {
  use_tint();
  glVertexAttrib3f(COLOUR, 1, 1, 1);
  glEnable(GL_SCISSOR_TEST), glScissor(0, 0, 1, 1);
  glClearDepthf(.25), glClearStencil(1), glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST), glClearDepthf(1), glClearStencil(0);
  glEnable(GL_STENCIL_TEST), glStencilFunc(GL_EQUAL, 1, ~0u), fill(), glDisable(GL_STENCIL_TEST);
  glVertexAttrib3f(COLOUR, 0, 1, 1);
  glEnable(GL_DEPTH_TEST), fill(), glDisable(GL_DEPTH_TEST);
  show("stencil and depth");
}

static void queries(void) {
  GLint port[4], range[2], precision;
  GLfloat colour[4];
  GLboolean mask[4];
  glBlendColor(0, .5, 1, 1), glColorMask(1, 0, 1, 0);
  glGetIntegerv(GL_VIEWPORT, port), glGetFloatv(GL_BLEND_COLOR, colour), glGetBooleanv(GL_COLOR_WRITEMASK, mask);
  glColorMask(1, 1, 1, 1);
  glGetShaderPrecisionFormat(GL_VERTEX_SHADER, GL_HIGH_FLOAT, range, &precision);
  printf("viewport %d, colour %.1f, mask %d%d, precise %d\n", port[3], colour[1], mask[0], mask[1], precision >= 16);
  printf("depth %x, compiler %d, binaries %d\n", integer(GL_DEPTH_CLEAR_VALUE), integer(GL_SHADER_COMPILER), integer(GL_NUM_SHADER_BINARY_FORMATS));
}

#define REFUSED(call) ((void)(call), printf("%s: %x\n", #call, glGetError()))

static void errors(void) {
  GLuint name, program = integer(GL_CURRENT_PROGRAM);
  REFUSED(glEnable(1));
  REFUSED(integer(1));
  REFUSED(glGetString(1));
  REFUSED(glGenBuffers(-1, &name));
  REFUSED(glUseProgram(999));
  REFUSED(glCompileShader(program));
  REFUSED(glUniform1f(999, 0));
  REFUSED(glUniform2fv(0, -1, square));
  REFUSED(glDrawArrays(GL_POINTS, 0, -1));
  REFUSED(glDrawElements(GL_POINTS, 1, GL_FLOAT, square));
  REFUSED(glEnableVertexAttribArray(999));
  REFUSED(glReadPixels(0, 0, -1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &name));
  REFUSED(glFlush());
}

int main(void) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  window = SDL_CreateWindow("Drawing", 0, 0, SIDE, SIDE, SDL_WINDOW_OPENGL);
  contexts();
  uniforms();
  logs();
  arrays();
  textures();
  tests();
  queries();
  errors();
  // The page must show this frame, at the new size, and nothing that is drawn after the swap.
  SDL_SetWindowSize(window, 2 * SIDE, SIDE);
  glClearColor(0, 0, 1, 1), glClear(GL_COLOR_BUFFER_BIT);
  glViewport(SIDE, SIDE / 2, SIDE, SIDE / 2), fill();
  SDL_GL_SwapWindow(window);
  glClear(GL_COLOR_BUFFER_BIT);
  puts("done");
  for (SDL_Event event; SDL_WaitEvent(&event) && event.type != SDL_QUIT;) {}
  glDrawArrays(GL_POINTS, 0, 0x7fffffff);
}
