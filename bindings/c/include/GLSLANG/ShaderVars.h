// The variables and blocks that ShaderLang.h reports, under the names that ANGLE gives them.

#ifndef GLSLANG_SHADERVARS_H_
#define GLSLANG_SHADERVARS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace sh {

using GLenum = unsigned int;

enum InterpolationType {
    INTERPOLATION_SMOOTH,
    INTERPOLATION_CENTROID,
    INTERPOLATION_SAMPLE,
    INTERPOLATION_FLAT,
    INTERPOLATION_NOPERSPECTIVE,
    INTERPOLATION_NOPERSPECTIVE_CENTROID,
    INTERPOLATION_NOPERSPECTIVE_SAMPLE,
};

enum BlockLayoutType {
    BLOCKLAYOUT_STANDARD,
    BLOCKLAYOUT_STD140 = BLOCKLAYOUT_STANDARD,
    BLOCKLAYOUT_STD430,
    BLOCKLAYOUT_PACKED,
    BLOCKLAYOUT_SHARED,
};

enum class BlockType {
    BLOCK_UNIFORM,
    BLOCK_BUFFER,
    kBlockUniform = BLOCK_UNIFORM,
    kBlockBuffer = BLOCK_BUFFER,
};

// Each gives the qualifier as GLSL spells it.
const char *InterpolationTypeToString(InterpolationType type);
const char *BlockLayoutTypeToString(BlockLayoutType type);
const char *BlockTypeToString(BlockType type);

// Whether they are equal but for `centroid` and `sample`.
bool InterpolationTypesMatch(InterpolationType a, InterpolationType b);

// A uniform, attribute, varying, output, field or block member.
struct ShaderVariable {
    ShaderVariable() = default;
    ShaderVariable(GLenum typeIn) : type(typeIn) {}
    ShaderVariable(GLenum typeIn, unsigned int arraySizeIn) : type(typeIn), arraySizes{arraySizeIn} {}

    bool operator==(const ShaderVariable &other) const;
    bool operator!=(const ShaderVariable &other) const { return !(*this == other); }

    bool isArray() const { return !arraySizes.empty(); }
    bool isArrayOfArrays() const { return arraySizes.size() > 1; }
    unsigned int getOutermostArraySize() const { return isArray() ? arraySizes.back() : 0; }
    // The elements in all dimensions, and in all but the outermost; 1 if there is none.
    unsigned int getArraySizeProduct() const;
    unsigned int getInnerArraySizeProduct() const;
    // A dimension, counted from the outermost. One that the buffer sizes counts as 1.
    unsigned int getNestedArraySize(unsigned int arrayNestingIndex) const;
    unsigned int getBasicTypeElementCount() const { return isArray() ? getOutermostArraySize() : 1; }
    // Its bytes without padding, at four a component.
    unsigned int getExternalSize() const;
    // Makes it an array of one dimension, or with 0 no array.
    void setArraySize(unsigned int size);
    // Turns an array into one of its elements.
    void indexIntoArray(unsigned int arrayIndex);

    bool isStruct() const { return !fields.empty(); }
    const std::string &getStructName() const { return structOrBlockName; }
    void setStructName(const std::string &newName) { structOrBlockName = newName; }

    // From a mapped path such as `_ulights[1]._ucolor`, finds the field at its end and the path in the source.
    bool findInfoByMappedName(const std::string &mappedFullName, const ShaderVariable **leafVar,
                              std::string *originalFullName) const;
    // Finds the direct field that `variable.field` or `Block.field` names, or null.
    const ShaderVariable *findField(const std::string &fullName, uint32_t *fieldIndexOut) const;

    bool isBuiltIn() const;
    bool isEmulatedBuiltIn() const { return isBuiltIn() && name != mappedName; }

    // Its place among the elements of the arrays that indexIntoArray has removed.
    bool hasParentArrayIndex() const { return flattenedOffsetInParentArrays != -1; }
    int parentArrayIndex() const { return std::max(flattenedOffsetInParentArrays, 0); }
    int getFlattenedOffsetInParentArrays() const { return flattenedOffsetInParentArrays; }
    void setParentArrayIndex(int indexIn) { flattenedOffsetInParentArrays = indexIn; }

    // Drops an implicit location, or takes the written one of the enclosing block in its place.
    void resetEffectiveLocation();
    void updateEffectiveLocation(const ShaderVariable &parent);

    // ANGLE's tests of one pair. chamfer_link in chamfer.h applies all the rules of a link.
    bool isSameUniformAtLinkTime(const ShaderVariable &other) const;
    bool isSameInterfaceBlockFieldAtLinkTime(const ShaderVariable &other) const;
    bool isSameVaryingAtLinkTime(const ShaderVariable &other, int shaderVersion) const;
    bool isSameVaryingAtLinkTime(const ShaderVariable &other) const { return isSameVaryingAtLinkTime(other, 100); }
    bool isSameNameAtLinkTime(const ShaderVariable &other) const;

    // Both are 0 (GL_NONE) for a structure or a block.
    GLenum type = 0;
    GLenum precision = 0;
    std::string name;
    std::string mappedName;
    // Innermost first: `a[3][4]` is {4, 3}.
    std::vector<unsigned int> arraySizes;
    // Mentioned anywhere; still used once dead code is gone.
    bool staticUse = false;
    bool active = false;
    std::vector<ShaderVariable> fields;
    std::string structOrBlockName;
    std::string mappedStructOrBlockName;
    bool isRowMajorLayout = false;

    // Layout qualifiers. A number is -1 if the source does not give it.
    int location = -1;
    bool hasImplicitLocation = false;
    int binding = -1;
    GLenum imageUnitFormat = 0;
    int offset = -1;
    bool rasterOrdered = false;
    bool readonly = false;
    bool writeonly = false;
    bool isFragmentInOut = false;
    int index = -1;
    bool yuv = false;

    InterpolationType interpolation = INTERPOLATION_SMOOTH;
    bool isInvariant = false;
    bool isShaderIOBlock = false;
    bool isPatch = false;
    bool texelFetchStaticUse = false;

    // ANGLE's Vulkan back end uses these; they stay 0.
    uint32_t id = 0;
    bool isFloat16 = false;

  protected:
    bool isSameVariableAtLinkTime(const ShaderVariable &other, bool matchPrecision, bool matchName) const;

    int flattenedOffsetInParentArrays = -1;
};

using Uniform = ShaderVariable;
using Attribute = ShaderVariable;
using OutputVariable = ShaderVariable;
using InterfaceBlockField = ShaderVariable;
using Varying = ShaderVariable;

// A uniform or storage block, or an array of them.
struct InterfaceBlock {
    // What the API puts before a member's name: the block's name, if it has an instance name.
    std::string fieldPrefix() const { return instanceName.empty() ? std::string() : name; }
    std::string fieldMappedPrefix() const { return instanceName.empty() ? std::string() : mappedName; }

    bool isSameInterfaceBlockAtLinkTime(const InterfaceBlock &other) const;
    bool isBuiltIn() const;
    bool isArray() const { return arraySize != 0; }
    unsigned int elementCount() const { return isArray() ? arraySize : 1; }

    std::string name;
    std::string mappedName;
    std::string instanceName;
    unsigned int arraySize = 0;
    BlockLayoutType layout = BLOCKLAYOUT_PACKED;
    bool isRowMajorLayout = false;
    int binding = -1;
    bool staticUse = false;
    bool active = false;
    bool isReadOnly = false;
    BlockType blockType = BlockType::BLOCK_UNIFORM;
    std::vector<ShaderVariable> fields;
    uint32_t id = 0;
};

// The three axes of a compute shader's work group, where -1 means not set.
struct WorkGroupSize {
    WorkGroupSize() = default;
    explicit constexpr WorkGroupSize(int initialSize) : localSizeQualifiers{initialSize, initialSize, initialSize} {}

    void fill(int fillValue) { *this = WorkGroupSize(fillValue); }
    void setLocalSize(int localSizeX, int localSizeY, int localSizeZ);

    int &operator[](size_t index) { return localSizeQualifiers[index]; }
    int operator[](size_t index) const { return localSizeQualifiers[index]; }
    size_t size() const { return 3; }

    // An axis that is not set matches 1.
    bool isWorkGroupSizeMatching(const WorkGroupSize &right) const;
    bool isAnyValueSet() const;
    bool isDeclared() const { return localSizeQualifiers[0] > 0; }
    // Whether all the axes are set, or none.
    bool isLocalSizeValid() const;

    int localSizeQualifiers[3];
};

}  // namespace sh

#endif  // GLSLANG_SHADERVARS_H_
