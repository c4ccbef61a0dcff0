precision mediump float;
struct Light { sampler2D maps[2]; vec2 at; };
uniform Light lights[2];
uniform samplerCube skies[3];

void gather(inout vec4 sum, sampler2D map) { sum += texture2D(map, sum.xy); }
vec4 lit(Light light) { return texture2D(light.maps[1], light.at); }

void main() {
    vec4 sum;
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++) {
            gather(sum, lights[i].maps[j]);
        }
        sum += lit(lights[i]) + textureCube(skies[i + 1], sum.xyz) + textureCube((sum.x++, skies[i]), sum.xyz);
    }
    gl_FragData[0] = sum;
}
