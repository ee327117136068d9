/* WebAssembly has one calling convention, so these say nothing. */
#ifndef __gl2platform_h_
#define __gl2platform_h_
#include <KHR/khrplatform.h>

#ifndef GL_APICALL
#define GL_APICALL
#endif
#ifndef GL_APIENTRY
#define GL_APIENTRY
#endif
#ifndef GL_APIENTRYP
#define GL_APIENTRYP *
#endif

#endif
