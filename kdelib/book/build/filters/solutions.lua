-- What counts as a solution, and the one place where withheld solutions are taken out.

local common = require("common")
local solutions = {}

-- What a title adds to the word: nothing, a number, or the exercise. Nil if it is no solution's.
local function after_solution(title)
  local rest = title and pandoc.utils.stringify(title):lower():match("^solutions?%f[%A]%s*(.-)[.:!]?$")
  local is_one = rest and (rest == "" or rest:match("^[%d(]") or rest:match("^%a$") or rest:find("exercise") or rest:find("@exr"))
  return is_one and rest or nil
end

-- A solution is headed "Solution" in every medium, so only a title that says more is kept.
local function kept(title)
  return pandoc.Blocks(after_solution(title) == "" and {} or { pandoc.Para(pandoc.Strong(title)) })
end

local function is_marked(element)
  local tags = (element.attributes.tags or ""):lower()
  return element.identifier:match("^sol%-") or element.identifier:match("^cell%-sol%-") or tags:find('"solution"', 1, true)
    or element.classes:includes("content-visible") and element.attributes["when-meta"] == "solutions"
    or element.classes:includes("content-hidden") and element.attributes["unless-meta"] == "solutions"
    or element.classes:find_if(function(class) return class:lower():match("^solutions?$") end)
end

local function wrapped(blocks)
  return pandoc.Div(blocks, { class = "solution" })
end

local function unmarked(element)
  element.classes = element.classes:filter(function(class) return class ~= "solution" end)
  if element.identifier:match("^sol%-") then element.identifier = "" end
  return element
end

-- Quarto cannot refer to its own kind of solution on paper, so solutions have no numbers.
local function in_words(cite)
  local id = cite.citations[1].id
  return id:match("^sol%-") and pandoc.Inlines("the solution") or id:match("^Sol%-") and pandoc.Inlines("The solution") or nil
end

-- A marked heading takes its whole section with it.
local function sections(blocks, starts)
  local result, level = pandoc.Blocks({}), nil
  for _, block in ipairs(blocks) do
    if block.t == "Header" and block.level <= (level or 0) or common.is_quartos(block) then level = nil end
    if level then
      result[#result].content:insert(block)
    elseif block.t == "Header" and starts(block) then
      level = block.level
      result:insert(wrapped(kept(block.content)))
    else
      result:insert(block)
    end
  end
  return result
end

local function is_folded_as_solution(cell)
  local code = cell.classes:includes("cell") and cell.content[1]
  return common.is(code, "cell-code") and after_solution(code.attributes["code-summary"])
end

local function mark_div(div)
  local is_callout, title = common.callout(div)
  if is_callout and after_solution(title) then
    if not div.attributes.title then div.content:remove(1) end
    return wrapped(kept(title) .. div.content)
  elseif is_marked(div) or is_folded_as_solution(div) then
    div = unmarked(div)
    return wrapped(div.identifier == "" and #div.classes == 0 and div.content or { div })
  elseif div.classes:includes("panel-tabset") then
    local parts = sections(div.content, function(header) return after_solution(header.content) end)
    local function is_solution(block) return common.is(block, "solution") end
    div.content = parts:filter(function(block) return not is_solution(block) end)
    return pandoc.Blocks({ div }) .. parts:filter(is_solution)
  end
end

-- The chapter's heading as typed. Quarto makes it the page's title, and drops its classes.
local function own_heading()
  local text = ("\n" .. (common.read(quarto.doc.input_file) or "")):gsub("^\n%-%-%-.-\n%-%-%-", ""):gsub("\n```.-\n```", "")
  return pandoc.read(text:match("\n(# [^\r\n]*)") or "#").blocks[1]
end

-- However it was marked, a solution becomes a bare div, or a span, with the class "solution".
function solutions.mark(document)
  local function block(element) return is_marked(element) and wrapped({ unmarked(element) }) or nil end
  local function inline(element) return is_marked(element) and pandoc.Span(unmarked(element), { class = "solution" }) or nil end
  local function figure(element)
    local is_solution = is_marked(element) or common.holds(pandoc.Div(element.content), "Image", is_marked)
    return is_solution and wrapped({ element:walk({ Image = unmarked }) }) or nil
  end
  if is_marked(own_heading()) and not common.holds(pandoc.Div(document.blocks), "Header", function(h) return h.level == 1 and is_marked(h) end) then
    document.blocks:insert(1, pandoc.Header(1, "Solution", { class = "solution" }))
  end
  return document:walk({ Div = mark_div, CodeBlock = block, Table = block, Figure = figure })
    :walk({ Span = inline, Code = inline, Image = inline, Link = inline, Cite = in_words })
    :walk({ Blocks = function(blocks) return sections(blocks, is_marked) end })
end

local RELEASED = { ["true"] = true, yes = true, on = true, ["false"] = false, no = false, off = false }

-- Quarto has laid the profile, the folder's metadata and the front matter over _quarto.yml.
function solutions.withheld(meta)
  if meta.book and meta.book.solutions ~= nil then common.refuse("In _quarto.yml, solutions does not belong under book. Unindent it.") end
  if meta.solutions == nil then return false end
  local word = pandoc.utils.stringify(meta.solutions)
  if RELEASED[word:lower()] == nil then
    common.refuse("solutions must be true or false; got '" .. word .. "'. To release one chapter's, set it in that chapter's front matter.")
  end
  return not RELEASED[word:lower()]
end

-- Pandoc reads a mark that it cannot parse as words, and the solution after it as ordinary text.
local function refuse_broken_marks(inlines)
  local text = pandoc.utils.stringify(inlines:walk({ Code = function() return {} end }))
  local mark = text:match(":::+%s*{?%s*%.?solution") or text:match("{[^}]-%.solution") or text:match("{%s*#sol%-")
  if mark then
    common.refuse("A solution would be published, for '" .. mark .. "' is read as text. "
      .. "Put a blank line before it, and check its brackets and closing colons.")
  end
end

-- These look like solutions, but a heading may mean something else, and HTML has no known end.
local function refuse_unmarked(blocks)
  for i, block in ipairs(blocks) do
    local html = block.t == "RawBlock" and block.format == "html" and block.text or ""
    local summary = html:match("^<summary[^>]*>$") and blocks[i + 1] or html:match("<summary[^>]*>%s*(.-)%s*</summary>")
    if block.t == "Header" and after_solution(block.content) then
      common.refuse("A solution would be published under the heading '" .. pandoc.utils.stringify(block)
        .. "'. Put {.solution} after the heading, or reword it.")
    elseif after_solution(summary) or html:match([=[<%a[^<>]*class=["'][^"'<>]*%f[%w-]solution%f[^%w-]]=]) then
      common.refuse("A solution in HTML tags would be published. Put ::: {.solution} and ::: in their place.")
    end
  end
end

-- Of a chapter that is a notebook, Quarto passes on the tags of code cells only.
local function refuse_tagged_text()
  if not quarto.doc.input_file:match("%.ipynb$") then return end
  for _, cell in ipairs(common.read_json(quarto.doc.input_file).cells) do
    if cell.cell_type ~= "code" and pandoc.List(cell.metadata.tags or {}):includes("solution") then
      common.refuse("A solution would be published, for Quarto ignores the tags of a text cell. Put ::: {.solution} and ::: around its text.")
    end
  end
end

-- Quarto adds the code or the state of these to the page, out of the filter's reach.
local function refuse_interactive(div)
  if not div.classes:includes("solution") then return end
  local function is_widget(raw) return raw.text:find("application/vnd.jupyter.widget-view", 1, true) end
  local function is_observable(code) return code.classes:includes("js") and code.classes:includes("cell-code") end
  if common.holds(div, "RawBlock", is_widget) then
    common.refuse("A withheld solution shows a Jupyter widget, whose state Quarto would publish. Give its cell #| eval: false")
  elseif common.holds(div, "CodeBlock", is_observable) then
    common.refuse("A withheld solution has an {ojs} cell, whose code Quarto would publish. Show it as plain code.")
  end
end

-- The document with no solutions, and no reference to anything in one.
function solutions.without(document)
  local gone = {}
  local function note(element) gone[element.identifier] = true end
  local function note_label(word) gone[word.text:match("^{#([%w_.:-]+)") or ""] = true end -- a table's or an equation's
  local function remove(element)
    if not element.classes:includes("solution") then return nil end
    element:walk({ Div = note, Figure = note, Header = note, CodeBlock = note, Str = note_label })
    return {}
  end
  return document:walk({ Div = remove, Span = remove }):walk({
    Cite = function(cite) return gone[cite.citations[1].id] and pandoc.Inlines("the solution") or nil end,
  })
end

function solutions.withhold(document)
  if not solutions.withheld(document.meta) then return document end
  refuse_tagged_text()
  if not is_marked(own_heading()) then refuse_unmarked({ own_heading() }) end
  document:walk({ Div = refuse_interactive })
  return solutions.without(document):walk({
    Inlines = refuse_broken_marks,
    Blocks = refuse_unmarked,
    Div = function(div)
      if not div.classes:includes("quarto-embedded-source-code") then return nil end
      div.content[1].text = "The source is not shown while this chapter's solutions are withheld."
      return div
    end,
  })
end

return solutions
