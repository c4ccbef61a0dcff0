// The methods of ShaderVars.h, and the helpers of common/utilities.h.

#include <GLSLANG/ShaderVars.h>
#include <chamfer.h>
#include <common/utilities.h>

#include <functional>
#include <numeric>
#include <string_view>
#include <tuple>

namespace gl {

int VariableRowCount(sh::GLenum type) {
    uint32_t columns = 0, rows = 0;
    chamfer_type_shape(type, &columns, &rows);
    return static_cast<int>(columns == 1 ? 1 : rows);
}

int VariableColumnCount(sh::GLenum type) {
    uint32_t columns = 0, rows = 0;
    chamfer_type_shape(type, &columns, &rows);
    return static_cast<int>(columns == 1 ? rows : columns);
}

int VariableComponentCount(sh::GLenum type) { return VariableRowCount(type) * VariableColumnCount(type); }

}  // namespace gl

namespace sh {
namespace {

template <typename Enum, size_t count>
const char *spelling(Enum value, const char *const (&spellings)[count]) {
    const auto position = static_cast<size_t>(value);
    return position < count ? spellings[position] : "invalid";
}

InterpolationType withoutSampling(InterpolationType type) {
    return type < INTERPOLATION_FLAT ? INTERPOLATION_SMOOTH : std::min(type, INTERPOLATION_NOPERSPECTIVE);
}

bool isReserved(const std::string &name) { return name.rfind("gl_", 0) == 0; }

bool conflict(int one, int other) { return one != -1 && other != -1 && one != other; }

template <typename Iterator>
unsigned int product(Iterator first, Iterator last) {
    return std::accumulate(first, last, 1u, std::multiplies<>());
}

// Finds the end of `path`, and appends the path as the source spells it to `original`.
const ShaderVariable *follow(const ShaderVariable &variable, std::string_view path, std::string &original) {
    const std::string_view part = path.substr(0, path.find('.'));
    const std::string_view name = part.substr(0, part.find('['));
    const std::string_view indices = part.substr(name.size());
    if (name != variable.mappedName || (!indices.empty() && indices.back() != ']')) {
        return nullptr;
    }
    original.append(variable.name).append(indices);
    if (part.size() == path.size()) {
        return &variable;
    }
    original += '.';
    for (const ShaderVariable &field : variable.fields) {
        if (const ShaderVariable *leaf = follow(field, path.substr(part.size() + 1), original)) {
            return leaf;
        }
    }
    return nullptr;
}

}  // namespace

const char *InterpolationTypeToString(InterpolationType type) {
    return spelling(type, {"smooth", "centroid", "sample", "flat", "noperspective", "noperspective centroid",
                           "noperspective sample"});
}

const char *BlockLayoutTypeToString(BlockLayoutType type) {
    return spelling(type, {"std140", "std430", "packed", "shared"});
}

const char *BlockTypeToString(BlockType type) { return spelling(type, {"uniform", "buffer"}); }

bool InterpolationTypesMatch(InterpolationType a, InterpolationType b) {
    return withoutSampling(a) == withoutSampling(b);
}

bool ShaderVariable::operator==(const ShaderVariable &other) const {
    const auto all = [](const ShaderVariable &it) {
        return std::tie(it.type, it.precision, it.name, it.mappedName, it.arraySizes, it.staticUse, it.active,
                        it.fields, it.structOrBlockName, it.mappedStructOrBlockName, it.isRowMajorLayout, it.location,
                        it.hasImplicitLocation, it.binding, it.imageUnitFormat, it.offset, it.rasterOrdered,
                        it.readonly, it.writeonly, it.isFragmentInOut, it.index, it.yuv, it.interpolation,
                        it.isInvariant, it.isShaderIOBlock, it.isPatch, it.texelFetchStaticUse, it.isFloat16);
    };
    return all(*this) == all(other);
}

unsigned int ShaderVariable::getArraySizeProduct() const { return product(arraySizes.begin(), arraySizes.end()); }

unsigned int ShaderVariable::getInnerArraySizeProduct() const {
    return isArray() ? product(arraySizes.begin(), arraySizes.end() - 1) : 1;
}

unsigned int ShaderVariable::getNestedArraySize(unsigned int arrayNestingIndex) const {
    return arrayNestingIndex < arraySizes.size() ? std::max(arraySizes.rbegin()[arrayNestingIndex], 1u) : 1;
}

unsigned int ShaderVariable::getExternalSize() const {
    auto bytes = 4 * static_cast<unsigned int>(gl::VariableComponentCount(type));
    for (const ShaderVariable &field : fields) {
        bytes += field.getExternalSize();
    }
    return bytes * getArraySizeProduct();
}

void ShaderVariable::setArraySize(unsigned int size) { arraySizes.assign(size == 0 ? 0 : 1, size); }

void ShaderVariable::indexIntoArray(unsigned int arrayIndex) {
    if (isArray()) {
        const auto before = static_cast<unsigned int>(parentArrayIndex()) * arraySizes.back();
        setParentArrayIndex(static_cast<int>(before + arrayIndex));
        arraySizes.pop_back();
    }
}

bool ShaderVariable::findInfoByMappedName(const std::string &mappedFullName, const ShaderVariable **leafVar,
                                          std::string *originalFullName) const {
    std::string original;
    const ShaderVariable *leaf = follow(*this, mappedFullName, original);
    if (!leaf || !leafVar || !originalFullName) {
        return false;
    }
    *leafVar = leaf;
    *originalFullName = std::move(original);
    return true;
}

const ShaderVariable *ShaderVariable::findField(const std::string &fullName, uint32_t *fieldIndexOut) const {
    const std::string prefix = (isShaderIOBlock ? structOrBlockName : name) + '.';
    const bool mayStandAlone = isShaderIOBlock && name.empty();
    const auto found = std::find_if(fields.begin(), fields.end(), [&](const ShaderVariable &field) {
        return fullName == prefix + field.name || (mayStandAlone && fullName == field.name);
    });
    if (found == fields.end()) {
        return nullptr;
    }
    if (fieldIndexOut) {
        *fieldIndexOut = static_cast<uint32_t>(found - fields.begin());
    }
    return &*found;
}

bool ShaderVariable::isBuiltIn() const { return isReserved(name); }

void ShaderVariable::resetEffectiveLocation() { location = hasImplicitLocation ? -1 : location; }

void ShaderVariable::updateEffectiveLocation(const ShaderVariable &parent) {
    const bool isWritten = location >= 0 && !hasImplicitLocation;
    location = isWritten || parent.hasImplicitLocation ? location : parent.location;
}

bool ShaderVariable::isSameVariableAtLinkTime(const ShaderVariable &other, bool matchPrecision, bool matchName) const {
    const auto shape = [](const ShaderVariable &it) {
        return std::tie(it.type, it.arraySizes, it.isRowMajorLayout, it.structOrBlockName, it.mappedStructOrBlockName);
    };
    const auto isSameField = [&](const ShaderVariable &one, const ShaderVariable &another) {
        return one.isSameVariableAtLinkTime(another, matchPrecision, true);
    };
    return shape(*this) == shape(other) && (!matchPrecision || precision == other.precision) &&
           (!matchName || name == other.name) &&
           std::equal(fields.begin(), fields.end(), other.fields.begin(), other.fields.end(), isSameField);
}

bool ShaderVariable::isSameUniformAtLinkTime(const ShaderVariable &other) const {
    const auto access = [](const ShaderVariable &it) {
        return std::tie(it.imageUnitFormat, it.offset, it.rasterOrdered, it.readonly, it.writeonly);
    };
    return isSameVariableAtLinkTime(other, true, true) && access(*this) == access(other) &&
           !conflict(binding, other.binding) && !conflict(location, other.location);
}

bool ShaderVariable::isSameInterfaceBlockFieldAtLinkTime(const ShaderVariable &other) const {
    return isSameVariableAtLinkTime(other, true, true);
}

bool ShaderVariable::isSameVaryingAtLinkTime(const ShaderVariable &other, int shaderVersion) const {
    const bool isFoundByLocation = shaderVersion >= 310 && location >= 0;
    const bool isInvarianceAlike = shaderVersion >= 300 || isInvariant == other.isInvariant;
    return (isFoundByLocation || isSameNameAtLinkTime(other)) && isSameVariableAtLinkTime(other, false, false) &&
           location == other.location && isPatch == other.isPatch && isInvarianceAlike &&
           InterpolationTypesMatch(interpolation, other.interpolation);
}

bool ShaderVariable::isSameNameAtLinkTime(const ShaderVariable &other) const {
    const auto linkName = isShaderIOBlock ? &ShaderVariable::structOrBlockName : &ShaderVariable::name;
    return isShaderIOBlock == other.isShaderIOBlock && this->*linkName == other.*linkName;
}

bool InterfaceBlock::isSameInterfaceBlockAtLinkTime(const InterfaceBlock &other) const {
    const auto head = [](const InterfaceBlock &it) {
        return std::tie(it.name, it.mappedName, it.arraySize, it.layout, it.isRowMajorLayout, it.binding, it.blockType);
    };
    return head(*this) == head(other) &&
           std::equal(fields.begin(), fields.end(), other.fields.begin(), other.fields.end(),
                      std::mem_fn(&ShaderVariable::isSameInterfaceBlockFieldAtLinkTime));
}

bool InterfaceBlock::isBuiltIn() const { return isReserved(name); }

void WorkGroupSize::setLocalSize(int localSizeX, int localSizeY, int localSizeZ) {
    std::tie((*this)[0], (*this)[1], (*this)[2]) = std::tie(localSizeX, localSizeY, localSizeZ);
}

bool WorkGroupSize::isWorkGroupSizeMatching(const WorkGroupSize &right) const {
    const auto isAlike = [](int one, int other) { return (one == -1 ? 1 : one) == (other == -1 ? 1 : other); };
    return std::equal(localSizeQualifiers, localSizeQualifiers + 3, right.localSizeQualifiers, isAlike);
}

bool WorkGroupSize::isAnyValueSet() const {
    return *std::max_element(localSizeQualifiers, localSizeQualifiers + 3) > 0;
}

bool WorkGroupSize::isLocalSizeValid() const {
    return !isAnyValueSet() || *std::min_element(localSizeQualifiers, localSizeQualifiers + 3) > 0;
}

}  // namespace sh
