-- Drives `chamfer lsp` through Neovim's own client and commands. `.ci/editor` runs it, after the setup in the docs.

local function write(path, lines)
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile(lines, path)
end

local function expect(what, holds)
  assert(vim.wait(20000, holds, 10), "never happened: " .. what)
  io.stdout:write("ok: ", what, "\n")
end

local function errors(buffer)
  return vim.diagnostic.get(buffer, { severity = vim.diagnostic.severity.ERROR })
end

local function move_to(word)
  assert(vim.fn.search(word, "cw") > 0, "there is no " .. word)
end

local function floating_text()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(window).relative ~= "" then
      return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), "\n")
    end
  end
  return ""
end

local project = vim.fn.tempname() .. " größe"
write(project .. "/chamfer.toml", {})
write(project .. "/lib/fade.glsl", { "// 光", "/* 🎨 */ float fade(float x) { return x * x; }" })
write(project .. "/sky.frag", {
  "precision mediump float;",
  '#include "lib/fade.glsl"',
  "void main() {",
  "  /* é光🎨 */ float level = 1;",
  "  gl_FragColor = vec4(fade(level));",
  "}",
})
vim.o.swapfile = false
vim.cmd.edit(vim.fn.fnameescape(project .. "/sky.frag"))
local shader = vim.api.nvim_get_current_buf()

expect("a diagnostic covers the wrong literal, after non-ASCII text", function()
  local first = errors(shader)[1]
  return first ~= nil
    and first.message:find("expected `float`, found `int`", 1, true) ~= nil
    and vim.api.nvim_buf_get_text(shader, first.lnum, first.col, first.end_lnum, first.end_col, {})[1] == "1"
end)

move_to("level")
vim.lsp.buf.hover()
expect("a hover gives the type, the precision and its origin", function()
  local text = floating_text()
  return text:find("mediump float level", 1, true) ~= nil and text:find("on line 1", 1, true) ~= nil
end)

move_to("1;")
vim.lsp.buf.code_action({ apply = true })
expect("a quick fix mends the literal", function()
  return vim.fn.getbufoneline(shader, 4) == "  /* é光🎨 */ float level = 1.0;"
end)
expect("the diagnostic clears", function()
  return #vim.diagnostic.get(shader) == 0
end)

move_to("fade(level")
vim.lsp.buf.definition()
expect("the definition is in the included file", function()
  return vim.fn.expand("%:t") == "fade.glsl"
    and vim.startswith(vim.api.nvim_get_current_line():sub(vim.fn.col(".")), "fade(")
end)

vim.cmd("substitute/fade/dim/")
expect("an unsaved edit of that file reaches the shader", function()
  local first = errors(shader)[1]
  return first ~= nil and vim.startswith(first.message, "undeclared function `fade`")
end)
