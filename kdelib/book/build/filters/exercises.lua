-- Lays out the questions of `kdelib.exercises.ask`, which a cell hands over as a block of JSON.
-- `gather` runs before solutions are withheld, and one of the layouts after.

local common = require("common")
local M = {}

local function starter(part)
  return pandoc.CodeBlock(part.starter, { class = "python" })
end

-- The questions that a cell, or an output with no cell around it, hands over.
local function questions_from(block)
  local asked, code = nil, ""
  pandoc.Blocks({ block }):walk({
    RawBlock = function(raw) asked = raw.format == "kdelib-ask" and pandoc.json.decode(raw.text, false) or asked end,
    CodeBlock = function(source) code = common.is(source, "cell-code") and "\n" .. source.text or code end,
  })
  local kind = code:match("\nask%(%s*(%a+)%(")
  if not asked and (kind == "Number" or kind == "Choice" or kind == "Code") then
    common.refuse("A call of `ask` has no effect. End its cell with it, and leave the cell's output on.")
  end
  return asked
end

-- Built from what is public, so that nothing secret can be left in by oversight.
local function without_answers(asked)
  local parts = pandoc.List(asked.parts):map(function(part)
    return {
      kind = part.kind, label = part.label, options = part.options, starter = part.starter, variable = part.variable,
      key = part.open_key, uses = part.open_uses,
    }
  end)
  return { parts = parts, hint = "", withheld = true }
end

-- Where a student puts an answer. No two exercises share a name, since an autograder looks last.
local function name_variables(asked, exercise)
  local stem = exercise:gsub("^exr%-", ""):gsub("%W", "_"):gsub("^%d", "q%0")
  for i, part in ipairs(asked.parts) do part.variable = part.kind == "code" and part.label or stem .. "_" .. i end
  return asked
end

-- The starter is in the open, for the build looks there for the names and files that it needs.
local function carrier(asked)
  local code = pandoc.List(asked.parts):filter(function(part) return part.starter end)
  return pandoc.Div(code:map(starter), { class = "kde-ask", asked = pandoc.json.encode(asked) })
end

-- Moves each set of questions into the exercise before it, and drops the cell that asked them.
-- The keys are noted for homework.py, outside the site.
function M.gather(document)
  local found, current, withheld = {}, nil, require("solutions").withheld(document.meta)
  local function take(block)
    local asked = questions_from(block)
    if not asked then return nil end
    if not current then common.refuse("`ask` must come after its exercise, a div such as ::: {#exr-name}.") end
    if found[current] then common.refuse(current .. " has two calls of `ask`. Put all its questions in one.") end
    found[current] = name_variables(asked, current)
    return {}, false
  end
  document = document:walk({
    traverse = "topdown",
    RawBlock = take,
    Div = function(div)
      if div.identifier:match("^exr%-") then current = div.identifier end
      if div.classes:includes("cell") then return take(div) end
    end,
  })
  common.write(common.note(common.page() .. ".keys.json"), pandoc.json.encode(found))
  return document:walk({
    Div = function(div)
      local asked = found[div.identifier]
      if not asked then return nil end
      div.content:insert(carrier(withheld and without_answers(asked) or asked))
      return div
    end,
  })
end

local function laid_out(document, layout)
  return document:walk({
    Div = function(div)
      local last = div.content[#div.content]
      if not common.is(last, "kde-ask") then return nil end
      div.content:remove()
      div.content:extend(layout(pandoc.json.decode(last.attributes.asked, false), div))
      return div
    end,
  })
end

-- The author's Markdown, on one line, where "1." or "- " starts no list.
local function words(text)
  local inlines = pandoc.utils.blocks_to_inlines(pandoc.read("x " .. text:gsub("%s+", " "), "markdown").blocks)
  return pandoc.Inlines({ table.unpack(inlines, 3) })
end

-- Not a list, which a notebook would number with digits.
local function lettered(options)
  local lines = pandoc.Inlines({})
  for i, option in ipairs(options) do
    lines:extend({ pandoc.LineBreak(), pandoc.Strong(string.char(64 + i) .. "."), pandoc.Space() })
    lines:extend(words(option))
  end
  return lines
end

-- With nothing to press: for slides and paper, and for a page that has no answers.
local function plainly(part)
  if part.kind == "code" then return { starter(part) } end
  return { pandoc.Para(words(part.label) .. (part.options and lettered(part.options) or { pandoc.Space(), pandoc.Str(("_"):rep(8)) })) }
end

local function all_plainly(asked)
  local blocks = pandoc.Blocks({})
  for _, part in ipairs(asked.parts) do blocks:extend(plainly(part)) end
  return blocks
end

local function folded_hint(asked)
  if asked.hint == "" then return {} end
  return { pandoc.RawBlock("html", '<details class="kde-hint"><summary>Hint</summary>\n'), pandoc.Para(words(asked.hint)), pandoc.RawBlock("html", "</details>") }
end

function M.slides(document)
  return laid_out(document, all_plainly)
end

function M.paper(document)
  return laid_out(document, function(asked)
    return all_plainly(asked) .. { asked.hint ~= "" and pandoc.Para(words("*Hint.* " .. asked.hint)) or nil }
  end)
end

-- The page

local function tags(before, inlines, after)
  return pandoc.Plain({ pandoc.RawInline("html", before) } .. inlines .. { pandoc.RawInline("html", after) })
end

local function attribute(text)
  return (text:gsub('[&<"]', function(mark) return "&#" .. mark:byte() .. ";" end))
end

-- A name for an input, whose label may be all maths.
local function spoken(text) return attribute(pandoc.utils.stringify(words(text))) end

local function field(part, name)
  local tag = part.kind == "choice" and "fieldset" or "div"
  local fingerprint = pandoc.utils.sha1(name .. part.label .. table.concat(part.options or {}, "\n")):sub(1, 8)
  local open = ('<%s class="kde-part" data-question="%s" data-ranges="%s">'):format(tag, fingerprint, attribute(part.ranges))
  local blocks = pandoc.Blocks({ pandoc.RawBlock("html", open) })
  if part.kind == "choice" then
    blocks:insert(tags("<legend>", words(part.label), "</legend>"))
    for i, option in ipairs(part.options) do
      blocks:insert(tags(('<label><input type="radio" name="%s" value="%d" aria-label="%s"><span>'):format(name, i - 1, spoken(option)), words(option), "</span></label>"))
    end
  else -- a phone's keypad for numbers has no minus, slash or per cent
    blocks:insert(tags("<label><span>", words(part.label), ('</span><input type="text" name="%s" aria-label="%s" maxlength="40" spellcheck="false" autocapitalize="off" enterkeyhint="go"></label>'):format(name, spoken(part.label))))
  end
  return blocks .. { pandoc.RawBlock("html", '<div class="kde-word" role="status"></div></' .. tag .. ">") }
end

local function editor(part)
  local check = ('from kdelib.exercises import check; check(%s, "%s")'):format(part.label, part.key)
  return pandoc.Div(starter(part), { class = "kde-cell", ["data-check"] = check, ["data-uses"] = part.uses })
end

local function for_page(asked, exercise)
  local blocks, fields = pandoc.Blocks({}), pandoc.Blocks({})
  for i, part in ipairs(asked.parts) do
    if part.kind == "code" then
      blocks:insert(editor(part))
    else
      fields:extend(asked.withheld and plainly(part) or field(part, "answer" .. i))
    end
  end
  if #fields > 0 and not asked.withheld then
    fields:insert(1, pandoc.RawBlock("html", '<form class="kde-answers" autocomplete="off" data-exercise="' .. attribute(exercise.identifier) .. '">'))
    fields:insert(pandoc.RawBlock("html", "<button disabled>Check</button></form>"))
  end
  return blocks .. fields .. folded_hint(asked)
end

function M.page(document)
  if not common.holds(pandoc.Div(document.blocks), "Div", function(div) return common.is(div, "kde-ask") end) then return document end
  quarto.doc.add_html_dependency({
    name = "kdelib-exercises",
    stylesheets = { "exercises.css" },
    scripts = { { path = "exercises.js", attribs = { defer = "" } } },
  })
  return laid_out(document, for_page)
end

-- Notebooks

local function cell(lines, is_folded)
  local attributes = { class = "cell code", jupyter = is_folded and '{"source_hidden": true}' or nil }
  return pandoc.Div(pandoc.CodeBlock(table.concat(lines, "\n"), { class = "python" }), attributes)
end

local function for_notebook(asked, exercise)
  local blocks, work, blanks = pandoc.Blocks({}), pandoc.Blocks({}), {}
  local checks = { "# Run this cell to check your work.", "from kdelib.exercises import check", "" }
  for _, part in ipairs(asked.parts) do
    local name = part.variable
    if part.kind == "code" then
      work:insert(cell({ part.starter }))
    else
      blocks:insert(pandoc.Para({ pandoc.Code(name), pandoc.Str(":"), pandoc.Space() } .. words(part.label) .. lettered(part.options or {})))
      table.insert(blanks, name .. " = ...  # " .. (part.options and "a letter in quotes" or "a number"))
    end
    table.insert(checks, ('check(%s, "%s", "%s")'):format(name, part.key, name))
  end
  if #blanks > 0 then work:insert(cell(blanks)) end
  checks[#checks] = checks[#checks] .. ";"
  exercise.classes:insert("kde-work")
  return blocks .. folded_hint(asked) .. work .. { cell(checks, true) }
end

function M.notebook(document)
  return laid_out(document, for_notebook)
end

return M
