// A client of ShaderLang.h that is built twice: against ANGLE, and against chamfer.
//
//     lists print SHADERS    prints each field of each variable, one to a line
//     lists time SHADERS     prints the microseconds of processor time to translate them all and read their lists
//
// SHADERS holds a name, a spec, a stage and a source for each shader, each ending in a NUL.

#include <GLSLANG/ShaderLang.h>

#include <ctime>
#include <fstream>
#include <iostream>

namespace {

struct Shader {
    std::string name, source;
    ShHandle handle;
};

using Variables = std::vector<sh::ShaderVariable>;

const std::pair<const char *, const Variables *(*)(ShHandle)> kLists[] = {
    {"uniforms", sh::GetUniforms},       {"attributes", sh::GetAttributes},   {"inputs", sh::GetInputVaryings},
    {"varyings", sh::GetOutputVaryings}, {"outputs", sh::GetOutputVariables},
};

// A desktop GPU under a browser.
ShHandle construct(const std::string &spec, const std::string &stage) {
    ShBuiltInResources resources;
    sh::InitBuiltInResources(&resources);
    resources.MaxVertexAttribs = 16;
    resources.MaxVertexUniformVectors = resources.MaxFragmentUniformVectors = 4096;
    resources.MaxVaryingVectors = resources.MaxVertexOutputVectors = resources.MaxFragmentInputVectors = 31;
    resources.MaxVertexTextureImageUnits = resources.MaxTextureImageUnits = 32;
    resources.MaxCombinedTextureImageUnits = 64;
    resources.MaxDrawBuffers = 8;
    resources.FragmentPrecisionHigh = resources.ANGLE_multi_draw = 1;
    if (spec == "webgl") {
        resources.OES_standard_derivatives = resources.EXT_draw_buffers = 1;
        resources.EXT_frag_depth = resources.EXT_shader_texture_lod = 1;
    }
    const sh::GLenum type = stage == "vertex" ? 0x8B31 : 0x8B30;
    return sh::ConstructCompiler(type, spec == "webgl" ? SH_WEBGL_SPEC : SH_WEBGL2_SPEC, SH_ESSL_OUTPUT, &resources);
}

std::vector<Shader> read(const char *path) {
    std::ifstream file(path);
    std::map<std::string, ShHandle> handles;
    std::vector<Shader> shaders;
    const auto next = [&](std::string &field) { return bool(std::getline(file, field, '\0')); };
    for (std::string name, spec, stage, source; next(name) && next(spec) && next(stage) && next(source);) {
        ShHandle &handle = handles[spec + stage];
        handle = handle ? handle : construct(spec, stage);
        shaders.push_back({name + "." + stage, source, handle});
    }
    return shaders;
}

bool compile(const Shader &shader) {
    ShCompileOptions options;
    options.objectCode = options.variables = options.emulateGLDrawID = true;
    options.limitExpressionComplexity = options.limitCallStackDepth = options.enforcePackingRestrictions = true;
    options.clampIndirectArrayBounds = options.initializeUninitializedLocals = true;
    options.initGLPosition = options.initOutputVariables = true;
    const char *source = shader.source.c_str();
    return sh::Compile(shader.handle, &source, 1, options);
}

#define PRINT(field) std::cout << path << "\t" #field "\t" << static_cast<long>(item.field) << '\n';
#define PRINT_TEXT(field) std::cout << path << "\t" #field "\t" << item.field << '\n';

void print(const std::string &parent, const Variables &variables) {
    int position = 0;
    for (const sh::ShaderVariable &item : variables) {
        const std::string path = parent + "/" + item.name;
        std::cout << path << "\tposition\t" << (item.isBuiltIn() ? -1 : position++) << '\n' << path << "\tarraySizes\t";
        for (unsigned size : item.arraySizes) {
            std::cout << size << ' ';
        }
        std::cout << '\n';
        // clang-format off
        PRINT_TEXT(mappedName) PRINT_TEXT(structOrBlockName) PRINT_TEXT(mappedStructOrBlockName)
        PRINT(type) PRINT(precision) PRINT(staticUse) PRINT(active) PRINT(isRowMajorLayout) PRINT(location)
        PRINT(hasImplicitLocation) PRINT(binding) PRINT(imageUnitFormat) PRINT(offset) PRINT(rasterOrdered)
        PRINT(readonly) PRINT(writeonly) PRINT(isFragmentInOut) PRINT(index) PRINT(yuv) PRINT(interpolation)
        PRINT(isInvariant) PRINT(isShaderIOBlock) PRINT(isPatch) PRINT(texelFetchStaticUse)
            // clang-format on
            print(path, item.fields);
    }
}

void print(const Shader &shader) {
    std::cout << shader.name << "\tshader\tcompiles\t" << compile(shader) << '\n';
    for (const auto &[list, get] : kLists) {
        print(shader.name + "\t" + list, *get(shader.handle));
    }
    for (const sh::InterfaceBlock &item : *sh::GetInterfaceBlocks(shader.handle)) {
        const std::string path = shader.name + "\tblocks/" + item.name;
        // clang-format off
        PRINT_TEXT(mappedName) PRINT_TEXT(instanceName) PRINT(arraySize) PRINT(layout) PRINT(isRowMajorLayout)
        PRINT(binding) PRINT(staticUse) PRINT(active) PRINT(blockType)
            // clang-format on
            print(path, item.fields);
    }
}

// Gives a sum of what it has read, so that the reading cannot be left out.
size_t translateAll(const std::vector<Shader> &shaders) {
    size_t sum = 0;
    for (const Shader &shader : shaders) {
        compile(shader);
        sum += sh::GetObjectCode(shader.handle).size() + sh::GetInterfaceBlocks(shader.handle)->size();
        for (const auto &list : kLists) {
            for (const sh::ShaderVariable &variable : *list.second(shader.handle)) {
                sum += variable.mappedName.size();
            }
        }
    }
    return sum;
}

}  // namespace

int main(int count, char **arguments) {
    if (count != 3 || !sh::Initialize()) {
        return 2;
    }
    const std::vector<Shader> shaders = read(arguments[2]);
    if (arguments[1] == std::string("print")) {
        for (const Shader &shader : shaders) {
            print(shader);
        }
        return 0;
    }
    const std::clock_t start = std::clock();
    const size_t sum = translateAll(shaders);
    std::cout << (std::clock() - start) * 1000000 / CLOCKS_PER_SEC << '\n';
    return sum == 0;
}
