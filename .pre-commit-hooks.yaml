# A change to one file can break the shaders that include it or link with it, so the whole project is checked.
- id: chamfer
  name: chamfer
  description: Checks, links and lints GLSL ES shaders.
  entry: chamfer check
  language: rust
  pass_filenames: false
  files: (?i)(\.(vert|vs|vsh|glslv|vshader|frag|fs|fsh|glslf|fshader|comp|csh|geom|gsh|tesc|tese|glsl|essl|[mc]?[jt]s|[jt]sx|html?|vue|svelte)|(^|/)chamfer\.toml)$
