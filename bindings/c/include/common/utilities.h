// The helpers of ANGLE's common/utilities.h that clients of ShaderLang.h use on a ShaderVariable's type.

#ifndef COMMON_UTILITIES_H_
#define COMMON_UTILITIES_H_

#include "../GLSLANG/ShaderLang.h"

namespace gl {

// A vector is one row, and `mat2x3` has two columns and three rows. They are 0 for GL_NONE.
int VariableRowCount(sh::GLenum type);
int VariableColumnCount(sh::GLenum type);
int VariableComponentCount(sh::GLenum type);

}  // namespace gl

#endif  // COMMON_UTILITIES_H_
