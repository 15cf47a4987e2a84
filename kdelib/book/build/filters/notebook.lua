-- Turns an executed chapter into notebook cells, with nothing left that only Quarto understands.

local KINDS = { fig = "Figure", tbl = "Table", exr = "Exercise" }
local names = {}

local function number(document)
  local counts = {}
  document:walk({
    traverse = "topdown",
    Div = function(div)
      local kind = KINDS[div.identifier:match("^(%a+)%-")]
      if kind then
        counts[kind] = (counts[kind] or 0) + 1
        names[div.identifier] = kind .. " " .. counts[kind]
      end
    end,
  })
end

local function code_cell(text)
  return pandoc.Div(pandoc.CodeBlock(text, { class = "python" }), { class = "cell code" })
end

local function is_code_cell(block)
  return block.t == "Div" and block.classes:includes("code")
end

-- Code and output as plain text, which a reader can unfold and which does not run.
local function folded(solution)
  local text = solution:walk({
    Div = function(div) return div.content end,
    CodeBlock = function(block) return pandoc.CodeBlock(block.text, { class = block.classes[1] or "text" }) end,
  })
  return { pandoc.RawBlock("html", "<details><summary>Solution</summary>\n") } .. text.content .. { pandoc.RawBlock("html", "</details>") }
end

local function flatten(div)
  local name, classes = names[div.identifier], div.classes
  if classes:includes("cell") then
    local first = div.content[1]
    if first and first.t == "CodeBlock" and first.classes:includes("cell-code") then return code_cell(first.text) end
  elseif name then
    local is_exercise = div.identifier:match("^exr")
    local words = div.content[is_exercise and 1 or #div.content]
    if words.t == "Para" then words.content = { pandoc.Strong(name .. "."), pandoc.Space() } .. words.content end
    if is_exercise then div.content:insert(code_cell("# Your work")) end
  elseif classes:includes("task") then
    return pandoc.BlockQuote(div.content)
  elseif classes:includes("objectives") then
    div.content:insert(1, pandoc.Para(pandoc.Strong("You will be able to")))
  end
  return div.content
end

function Pandoc(document)
  local with_solutions = document.meta.solutions ~= false
  number(document)
  document = document:walk({
    Cite = function(cite) return names[cite.citations[1].id] and pandoc.Str(names[cite.citations[1].id]) end,
    Link = function(link) return link.target:match("%.qmd") and link.content or nil end,
    Span = function(span) return span.content end,
    Header = function(header) return pandoc.Header(header.level, header.content) end,
    RawBlock = function() return {} end,
    Div = function(div)
      if div.classes:includes("solution") then return with_solutions and folded(div) or {} end
    end,
  }):walk({ Div = flatten })

  if document.meta.bibliography then
    document.meta["reference-section-title"] = "References"
    document = pandoc.utils.citeproc(document):walk({
      Cite = function(cite) return cite.content end,
      Span = function(span) return span.content end,
      Div = function(div) return not is_code_cell(div) and div.content or nil end,
      Header = function(header) return pandoc.Header(header.identifier == "bibliography" and 2 or header.level, header.content) end,
    })
  end

  local cells = pandoc.Blocks({})
  for _, block in ipairs(document.blocks) do
    if is_code_cell(block) then
      cells:insert(block)
    elseif #cells == 0 or is_code_cell(cells[#cells]) or block.t == "Header" then
      cells:insert(pandoc.Div(block, { class = "cell markdown" }))
    else
      cells[#cells].content:insert(block)
    end
  end
  local kernel = { name = "python3", display_name = "Python 3", language = "python" }
  return pandoc.Pandoc(cells, { jupyter = { kernelspec = kernel, nbformat = 4, nbformat_minor = 5 } })
end
