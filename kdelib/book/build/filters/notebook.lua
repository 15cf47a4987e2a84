-- A page's record as notebook cells, with nothing left that only Quarto understands.
-- Pandoc runs this alone, in the folder of the book, with the page's name as the metadata `page`.

package.path = pandoc.path.join({ pandoc.path.directory(PANDOC_SCRIPT_FILE), "?.lua" }) .. ";" .. package.path
local common = require("common")
local is = common.is

local KINDS = {
  fig = "Figure", tbl = "Table", exr = "Exercise", eq = "Equation", lst = "Listing", rem = "Remark",
  thm = "Theorem", lem = "Lemma", cor = "Corollary", prp = "Proposition", cnj = "Conjecture", def = "Definition",
  exm = "Example", alg = "Algorithm", nte = "Note", tip = "Tip", wrn = "Warning", imp = "Important", cau = "Caution",
}
local names = {}

local function label_in(inlines)
  return pandoc.utils.stringify(inlines):match("{#([%w_:.-]+)[^}]*}%s*$")
end

local function number(document)
  local counts = {}
  local function name(id)
    local kind = id and KINDS[id:match("^(%a+)%-")]
    if kind and not names[id] then
      counts[kind] = (counts[kind] or 0) + 1
      names[id] = kind .. " " .. counts[kind]
    end
  end
  local function by_identifier(element) name(element.identifier) end
  document:walk({
    traverse = "topdown",
    Div = by_identifier, Figure = by_identifier, CodeBlock = by_identifier,
    Table = function(table) name(table.identifier ~= "" and table.identifier or label_in(table.caption.long)) end,
    Str = function(word) name(word.text:match("^{#(eq%-.*)}")) end,
    Header = function(header)
      if is(header, "sec") then names[header.identifier] = "“" .. pandoc.utils.stringify(header.content) .. "”" end
    end,
  })
end

local function reference(cite)
  local words = pandoc.List(cite.citations):map(function(citation)
    local id = citation.id:gsub("^%u", string.lower)
    local kind = id:match("^sec%-") and "Section" or KINDS[id:match("^(%a+)%-")]
    return names[id] or kind and "the " .. kind:lower() .. " in the book" or ""
  end)
  return not words:includes("") and pandoc.Inlines(table.concat(words, ", ")) or nil
end

local function code_cell(text)
  return pandoc.Div(pandoc.CodeBlock(text, { class = "python" }), { class = "cell code" })
end

local function is_code_cell(block)
  return block.t == "Div" and block.classes:includes("cell") and block.classes:includes("code")
end

local function is_python(block)
  return is(block, "cell-code") and is(block, "python")
end

local function titled(name, inlines)
  return pandoc.Para(name and pandoc.Inlines({ pandoc.Strong(name .. "."), pandoc.Space() }) .. inlines or inlines)
end

local function caption(id, blocks)
  local words = pandoc.utils.blocks_to_inlines(blocks)
  local _, label = words:find_if(function(word) return word.t == "Str" and word.text:match("^{#") end)
  words = { table.unpack(words, 1, (label or #words + 1) - 1) }
  return #words > 0 and { titled(names[id], words) } or {}
end

-- Code and output as plain text, which a reader can unfold and which does not run.
local function folded(solution)
  local text = require("outputs").unhide(pandoc.Pandoc(solution.content)):walk({
    Div = function(div) return div.content end,
    CodeBlock = function(block) return pandoc.CodeBlock(block.text, { class = block.classes[1] or "text" }) end,
  })
  return { pandoc.RawBlock("html", "<details><summary>Solution</summary>\n") } .. text.blocks .. { pandoc.RawBlock("html", "</details>") }
end

-- A cell's code, and then the captions of what it will draw.
local function runnable(cell)
  if not (cell.classes:includes("cell") and is_python(cell.content[1])) then return nil end
  local blocks = pandoc.Blocks({ code_cell(cell.content[1].text) })
  local function add_caption(div)
    local given, last = div.attributes["tbl-cap"] or div.attributes["fig-cap"], div.content[#div.content]
    if names[div.identifier] then blocks:extend(caption(div.identifier, given and pandoc.read(given).blocks or { last and last.t == "Para" and last or nil })) end
  end
  pandoc.Blocks({ cell }):walk({ Div = add_caption, Figure = function(figure) blocks:extend(caption(figure.identifier, figure.caption.long)) end })
  return blocks
end

local function quoted(blocks)
  return common.holds(pandoc.Div(blocks), "Div", is_code_cell) and blocks or pandoc.BlockQuote(blocks)
end

local function flatten(div)
  local name, content = names[div.identifier], div.content
  local callout, title = common.callout(div)
  if is_code_cell(div) then
    return nil
  elseif div.classes:includes("hidden") then
    return {}
  elseif callout then
    if title and not div.attributes.title then content:remove(1) end
    return quoted({ pandoc.Para(pandoc.Strong(title or name or (callout:gsub("^%l", string.upper)))) } .. content)
  elseif name then
    local place = (is(div, "fig") or is(div, "tbl") or is(div, "lst")) and #content or 1
    local words = content[place]
    if words and (words.t == "Para" or words.t == "Header") then
      content[place] = titled(name, words.content)
    else
      content:insert(1, titled(name, {}))
    end
    if is(div, "exr") and not div.classes:includes("kde-work") then content:insert(code_cell("# Your work")) end
  elseif div.classes:includes("task") then
    return quoted(content)
  elseif div.classes:includes("objectives") then
    content:insert(1, pandoc.Para(pandoc.Strong("You will be able to")))
  end
  return content
end

-- Jupyter shows SVG neither as markup nor as an attachment.
local function embedded(svg, words)
  local address = svg:gsub(" viewbox=", " viewBox="):gsub("[^%w.=/-]", function(mark) return ("%%%02X"):format(mark:byte()) end)
  return pandoc.RawInline("html", ('<img src="data:image/svg+xml,%s" alt="%s">'):format(address, (words:gsub('["<$]', ""))))
end

-- A picture travels inside the notebook.
local function attached(image, page)
  local path = common.from_root(common.unquoted(image.src), page)
  local words = image.attributes["fig-alt"] or image.caption
  local content = path and common.read(path)
  if not content then return pandoc.Image(words, image.src) end
  local name = pandoc.utils.sha1(content):sub(1, 8) .. select(2, pandoc.path.split_extension(path))
  if name:lower():match("%.svg$") then return embedded(content, pandoc.utils.stringify(words)) end
  pandoc.mediabag.insert(name, nil, content)
  return pandoc.Image(words, name)
end

local function plain_span(span)
  if not span.classes:includes("quarto-shortcode__") then return span.content end
  local kind, words = span.attributes["data-raw"]:match("^{{<%s*(%S+)%s*(%S-)%s")
  return kind == "video" and pandoc.Link("Video", words) or kind == "kbd" and pandoc.Code(words) or {}
end

local function own_markup(raw)
  if raw.t == "RawBlock" and raw.text:match("^<svg.*</svg>") then return pandoc.Para(embedded(raw.text, "A diagram")) end
  if raw.text:match('^<pre class="mermaid') then
    return pandoc.CodeBlock(pandoc.read(raw.text, "html").blocks[1].text, { class = "mermaid" })
  end
  local is_own = raw.format == "html" and not raw.text:find('class="kde-figure"', 1, true) and not raw.text:match("^<!%-%-")
  return is_own and raw or {}
end

local function plain_markdown(document)
  return document:walk({
    Cite = reference,
    Image = function(image) return attached(image, document.meta.page) end,
    Link = function(link)
      local is_in_book = common.from_root(link.target, "") or link.target:match("^#")
      return is_in_book and link.content or pandoc.Link(link.content, link.target)
    end,
    Span = plain_span,
    Str = function(word)
      local label, rest = word.text:match("^{#(eq%-.*)}(.*)")
      return label and pandoc.Str("(" .. names[label] .. ")" .. rest) or nil
    end,
    Note = common.in_brackets,
    Header = function(header) return pandoc.Header(header.level, header.content) end,
    RawBlock = own_markup,
    RawInline = own_markup,
    Div = function(div) return div.classes:includes("solution") and folded(div) or nil end,
  }):walk({ Div = runnable }):walk({
    CodeBlock = function(code)
      if is_python(code) then return code_cell(code.text) end
      local listing = pandoc.CodeBlock(code.text, { class = code.classes[1] or "text" })
      return caption(code.identifier, pandoc.read(code.attributes["lst-cap"] or "").blocks) .. pandoc.Blocks({ listing })
    end,
    Figure = function(figure) return { pandoc.Para(pandoc.utils.blocks_to_inlines(figure.content)) } .. pandoc.Blocks(caption(figure.identifier, figure.caption.long)) end,
    Table = function(table)
      local words = caption(label_in(table.caption.long) or table.identifier, table.caption.long)
      table.caption.long = {}
      return pandoc.Blocks({ table }) .. words
    end,
  }):walk({ Div = flatten })
end

local function with_references(document)
  if not document.meta.bibliography then return document end
  document.meta["reference-section-title"] = "References"
  return pandoc.utils.citeproc(document):walk({
    Cite = function(cite) return cite.content end,
    Span = function(span) return span.content end,
    Div = function(div) return not is_code_cell(div) and div.content or nil end,
    Header = function(header) return pandoc.Header(header.identifier == "bibliography" and 2 or header.level, header.content) end,
  })
end

-- Jupyter typesets whatever lies between two dollar signs, escaped or not, unless a tag parts them.
local function with_dollars_as_text(word)
  if not word.text:find("$", 1, true) then return nil end
  local parts = pandoc.Inlines({})
  for text, sign in word.text:gmatch("([^$]*)(%$?)") do
    parts:insert(pandoc.Str(text))
    if sign ~= "" then parts:insert(pandoc.RawInline("html", "<span>\\$</span>")) end
  end
  return parts
end

local function as_cells(blocks)
  local cells = pandoc.Blocks({})
  for _, block in ipairs(blocks) do
    local code = pandoc.Blocks({}) -- a cell cannot be inside a list, so it follows the list
    local text = pandoc.Blocks({ block }):walk({ Div = function(cell) code:insert(cell) return {} end })
    if #text > 0 and (#cells == 0 or is_code_cell(cells[#cells]) or block.t == "Header") then
      cells:insert(pandoc.Div(text, { class = "cell markdown" }))
    elseif #text > 0 then
      cells[#cells].content:extend(text)
    end
    cells:extend(code)
  end
  return cells
end

function Pandoc(document)
  document = require("exercises").notebook(require("conditions").for_notebook(document))
  number(document)
  document = with_references(plain_markdown(document)):walk({ Str = with_dollars_as_text })
  local kernel = { name = "python3", display_name = "Python 3", language = "python" }
  return pandoc.Pandoc(as_cells(document.blocks), { jupyter = { kernelspec = kernel, nbformat = 4, nbformat_minor = 5 } })
end
