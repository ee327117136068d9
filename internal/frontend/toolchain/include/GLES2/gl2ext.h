/* The extensions of OpenGL ES 2.0 that a context has if the browser does. Ask SDL_GL_ExtensionSupported. */
#ifndef __gles2_gl2ext_h_
#define __gles2_gl2ext_h_
#include <GLES2/gl2.h>

#define GL_ANGLE_instanced_arrays 1
#define GL_VERTEX_ATTRIB_ARRAY_DIVISOR_ANGLE 0x88FE

#define GL_EXT_blend_minmax 1
#define GL_MIN_EXT 0x8007
#define GL_MAX_EXT 0x8008

#define GL_EXT_texture_filter_anisotropic 1
#define GL_TEXTURE_MAX_ANISOTROPY_EXT 0x84FE
#define GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT 0x84FF

#define GL_OES_standard_derivatives 1
#define GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES 0x8B8B

#define GL_OES_vertex_array_object 1
#define GL_VERTEX_ARRAY_BINDING_OES 0x85B5

#define GL_OES_depth_texture 1
#define GL_OES_element_index_uint 1
#define GL_OES_texture_float 1
#define GL_OES_texture_float_linear 1

__EMTERP_BEGIN
#include <GLES2/gl2ext_gen.h>
__EMTERP_END

#endif
