-- The record of a page as published, from which its slides, notebook and printed form are made.
-- It is two notes: PAGE.ast.json is the document, and PAGE.json is what published.py reads.

local common = require("common")
local record = {}

-- Every file that a document shows or links to.
local function files(document)
  local found, page = {}, common.page()
  local function add(target)
    local path = common.from_root(common.unquoted(target:match("^[^?#]*")), page)
    if path and target:match("^[^?#]") then found[path] = true end
  end
  local function add_from_html(raw)
    for target in raw.text:gmatch([=[%f[%a]src=["']([^"':]+)["']]=]) do add(target) end
    for target in raw.text:gmatch([=[%f[%a]href=["']([^"':]+)["']]=]) do add(target) end
  end
  document:walk({
    Image = function(image) add(image.src) end,
    Link = function(link) add(link.target) end,
    Span = function(span) add((span.attributes["data-raw"] or ""):match("^{{<%s*video%s+[\"']?([^%s\"']+)") or "") end,
    RawBlock = add_from_html,
    RawInline = add_from_html,
  })
  return found
end

-- Quarto publishes the whole folder in which it saved the cells' pictures.
local function discard_other_pictures(shown)
  local folder = pandoc.path.split_extension(common.page()) .. "_files/figure-html/"
  local exists, names = pcall(pandoc.system.list_directory, quarto.project.directory .. "/" .. folder)
  for _, name in ipairs(exists and names or {}) do
    if not shown[folder .. name] then os.remove(quarto.project.directory .. "/" .. folder .. name) end
  end
end

-- The chapter's heading, which Quarto has moved to the title and given a number.
local function heading(document)
  local first = document.blocks[1]
  if first and first.t == "Header" and first.level == 1 then return document.blocks:remove(1) end
  local header = pandoc.Header(1, document.meta.title or {}, { class = "unnumbered" })
  header:walk({
    Span = function(span)
      if span.classes:includes("quarto-section-identifier") then header.identifier, header.content = span.identifier, span.content end
    end,
  })
  header:walk({
    Span = function(span)
      if span.classes:includes("chapter-title") then header.content, header.classes = span.content, {} end
    end,
  })
  local _, dash = header.content:find(pandoc.Str("—")) -- as in "Appendix A — Words"
  if dash and (document.meta.crossref or {})["chapters-alpha"] then
    header.content, header.classes = { table.unpack(header.content, dash + 2) }, {}
  end
  return header
end

-- HTML that has an equivalent in every medium: a picture, or the coloured text of an error.
local function portable(raw)
  if raw.format ~= "html" then return nil end
  if raw.text:match('^<pre>.*<span class="ansi%-') then
    return pandoc.CodeBlock(pandoc.read((raw.text:gsub("</?span.->", "")), "html").blocks[1].text)
  elseif raw.text:match("^<img%s[^>]*>%s*$") then
    local blocks = pandoc.read(raw.text, "html").blocks
    return raw.t == "RawBlock" and blocks or pandoc.utils.blocks_to_inlines(blocks)
  end
end

-- Other media do not see the page's metadata, so what it supplies is written in.
local function filled_in(span, meta)
  if not span.classes:includes("quarto-shortcode__") then return nil end
  local kind, name = span.attributes["data-raw"]:match("^{{<%s*(%a+)%s+([%w_.-]+)%s*>}}$")
  local value = kind == "meta" and meta or kind == "var" and quarto.variables.get(name) or kind == "env" and os.getenv(name)
  for key in (kind == "meta" and name or ""):gmatch("[^.]+") do value = value and value[key] end
  if not value then return nil end
  return pandoc.utils.type(value) == "Inlines" and value or pandoc.Inlines(pandoc.utils.stringify(value))
end

-- The author's own text, without what Quarto appends for the page's navigation.
local function chapter(document)
  local own = document:walk({
    Div = function(div) return common.is_quartos(div) and {} or nil end,
    CodeBlock = function(code) -- `echo: fenced`
      local inner = common.is(code, "cell-code") and code.text:match("^```+{+python}+\n(.*)\n```+%s*$")
      return inner and pandoc.CodeBlock(inner, { class = "python " .. table.concat(code.classes, " ") }) or nil
    end,
    RawBlock = portable,
    RawInline = portable,
    Span = function(span) return filled_in(span, document.meta) end,
  })
  local header = heading(own)
  local meta = { bibliography = document.meta.bibliography, csl = document.meta.csl, lang = document.meta.lang }
  return pandoc.Pandoc(pandoc.Blocks({ header }) .. own.blocks, meta)
end

-- The texts of the elements of these kinds that lie in divs of one kind.
local function texts(document, div_kind, kinds, test)
  local found, filter = pandoc.List(), {}
  for _, kind in ipairs(kinds) do
    filter[kind] = function(element) found:insert((not test or test(element)) and (element.text or element.target) or nil) end
  end
  document:walk({ Div = function(div) if common.is(div, div_kind) then div:walk(filter) end end })
  return found
end

local function is_cell_code(code)
  return common.is(code, "cell-code") and common.is(code, "python")
end

local function cells(document)
  local found = pandoc.List()
  local function add(code, included) found:insert(is_cell_code(code) and { code = code.text, included = included } or nil) end
  document:walk({
    traverse = "topdown",
    CodeBlock = function(code) add(code, true) end,
    Div = function(div)
      if not (div.classes:includes("cell") and div.classes:includes("hidden")) then return nil end
      div:walk({ CodeBlock = function(code) add(code, false) end })
      return div, false
    end,
  })
  return found
end

local function summary(own, source)
  local solutions = 0
  local function count(element) solutions = solutions + (element.classes:includes("solution") and 1 or 0) end
  require("solutions").mark(source):walk({ Div = count, Span = count })
  local asked = own:walk({ Div = function(div) return div.classes:includes("solution") and {} or nil end })
  return {
    solutions = solutions,
    cells = cells(asked),
    solution_cells = texts(own, "solution", { "CodeBlock" }, is_cell_code),
    exercises = table.concat(texts(asked, "exr", { "Str", "Code", "CodeBlock", "Link" }), " "),
    exercise_code = table.concat(texts(asked, "exr", { "Code", "CodeBlock" }), " "),
  }
end

-- `source` is the page as it was before anything was taken out.
function record.save(document, source)
  local own, shown = chapter(document), files(document)
  local facts = summary(own, source)
  facts.withheld = require("solutions").withheld(document.meta)
  facts.heading = pandoc.write(pandoc.Pandoc({ own.blocks[1] }), "markdown", { wrap_text = "none" })
  facts.files, facts.withheld_files = pandoc.List(), pandoc.List()
  for path in pairs(shown) do facts.files:insert(path) end
  for path in pairs(files(source)) do
    if not shown[path] then facts.withheld_files:insert(path) end
  end
  discard_other_pictures(shown)
  common.write(common.note(common.page() .. ".ast.json"), pandoc.write(own, "json"))
  common.write(common.note(common.page() .. ".json"), pandoc.json.encode(facts))
end

-- Puts each page's text in the place of the div that stands for it. Its files are named from
-- the book's folder, so that a part of it can be moved to another page.
function record.load(document)
  return document:walk({
    Div = function(div)
      local page = div.attributes["record-of"]
      if not page then return nil end
      local blocks = pandoc.read(common.read(quarto.project.directory .. "/_records/" .. page .. ".ast.json"), "json").blocks
      blocks:remove(1)
      return blocks:walk({
        Image = function(image)
          local path = common.from_root(image.src, page)
          image.src = path and "/" .. path or image.src
          return image
        end,
      })
    end,
  })
end

return record
