-- A chapter as slides. Each figure, table, formula, listing, callout and exercise gets one, and
-- the prose that leads up to it or follows it becomes the speaker's notes.

local common = require("common")
local is, holds = common.is, common.holds

local function is_formula(block)
  return block and block.t == "Para" and holds(block, "Math", function(math) return math.mathtype == "DisplayMath" end)
end

local function is_prose(block)
  local is_alone = block.t == "Para" and #block.content == 1 and is(block.content[1], "quarto-shortcode__")
  return (block.t == "Para" or block.t == "Plain") and not holds(block, "Image") and not is_alone
end

local function is_shown_code(code)
  return code.classes:includes("listing") or code.attributes["code-fold"] == "false"
end

local function has_output(cell)
  return cell.content:find_if(function(part) return not is(part, "cell-code") end)
end

-- What folded code prints says little without the prose around it.
local function is_printout(block)
  local function is_more(part) return not (is(part, "cell-output-stdout") or is(part, "cell-output-error")) end
  return is(block, "cell") and #block.content > 0 and not block.content:find_if(is_more)
end

-- A listing of several functions is too long for one slide.
local function by_function(cell)
  local parts = {}
  cell:walk({
    CodeBlock = function(code)
      if not code.classes:includes("listing") then return end
      for text in (code.text .. "\n\n\n"):gmatch("(.-)\n\n\n") do table.insert(parts, pandoc.CodeBlock(text, code.attr)) end
    end,
  })
  return #parts > 0 and parts or { cell }
end

local function is_unit(block)
  local function is_own(class) return pandoc.List({ "cell", "objectives", "task", "columns", "hidden", "kde-html" }):includes(class) end
  return block.t ~= "Div" or block.identifier:match("^%a%a%a%-") or block.classes:find_if(is_own) or common.callout(block)
    or block.attributes.layout or block.attributes["layout-ncol"]
end

-- Pandoc gives each HTML tag a block of its own. This puts an element's blocks in one div.
local function whole_elements(blocks)
  local joined, tag, depth = pandoc.Blocks({}), nil, 0
  for i, block in ipairs(blocks) do
    local text = block.t == "RawBlock" and block.text or ""
    if depth == 0 then
      tag = text:match("^<(%a+)[^<]*>$")
      tag = tag and blocks:find_if(function(other) return other.text == "</" .. tag .. ">" end, i) and tag
      joined:insert(tag and pandoc.Div({}, { class = "kde-html" }) or block)
    end
    if tag then
      joined[#joined].content:insert(block)
      depth = depth + (text:match("^<" .. tag .. "%f[%W]") and 1 or text == "</" .. tag .. ">" and -1 or 0)
    end
  end
  return joined
end

local function has_figure(block)
  return holds(block, "Figure") or holds(block, "Div", function(div) return is(div, "fig") or is(div, "cell-output-display") end)
end

-- A div that only groups other blocks gives way to them, and so does a callout with a figure,
-- which needs a whole slide. Each of a set of tabs is a group.
local function ungrouped(blocks)
  local flat = pandoc.Blocks({})
  for _, block in ipairs(whole_elements(blocks)) do
    if is(block, "panel-tabset") then
      for i, part in ipairs(block.content) do
        if part.t == "Header" or i == 1 then flat:insert(pandoc.Div({})) end
        flat[#flat].content:insert(part.t == "Header" and pandoc.Para(pandoc.Strong(part.content)) or part)
      end
    elseif block.t == "Div" and common.callout(block) and has_figure(block) then
      local _, title = common.callout(block)
      if title and not block.attributes.title then block.content:remove(1) end
      if title then flat:insert(pandoc.Para(pandoc.Strong(title))) end
      flat:extend(ungrouped(block.content))
    else
      flat:extend(is_unit(block) and { block } or ungrouped(block.content))
    end
  end
  return flat
end

local function for_the_screen(document)
  return ungrouped(require("solutions").without(document).blocks:walk({
    Link = function(link) return link.target:match("%.qmd") and link.content or nil end,
    Div = function(div)
      div.attributes.collapse = nil
      return (div.identifier == "refs" or common.is_quartos(div)) and {} or div
    end,
    CodeBlock = function(code) return code.classes:includes("cell-code") and not is_shown_code(code) and {} or nil end,
    HorizontalRule = function() return {} end,
    Note = common.in_brackets,
  }))
end

return function(document)
  local blocks = for_the_screen(document)
  local slides, notes, section = pandoc.Blocks({}), pandoc.Blocks({}), nil

  local function slide(content, title, class)
    if #notes > 0 and #slides > 0 then
      slides:insert(pandoc.Div(notes, { class = "notes" }))
      notes = pandoc.Blocks({})
    end
    slides:insert(pandoc.Header(2, title or section or document.meta.title, { class = "scrollable " .. (class or "") }))
    slides:extend(content)
  end

  for i, block in ipairs(blocks) do
    local before, after = blocks[i - 1], blocks[i + 1]
    if block.t == "Header" then
      if block.level == 1 and i == 1 then document.meta.title = block.content else section = block.content end
      if after and is_prose(after) then notes:insert(pandoc.Para(pandoc.Strong(block.content))) end
    elseif is(block, "objectives") then
      slide(block.content, "You will be able to")
    elseif is(block, "fig") or is(block, "cell") and is(after, "task") and has_output(block) then
      slide({ pandoc.Div({ block, is(after, "task") and after or nil }, { class = "kde-stage" }) })
    elseif is(block, "task") and (is(before, "fig") or is(before, "cell") and has_output(before)) then -- beside its figure
    elseif is_formula(block) then
      local words = pandoc.List({ block })
      if before and is_prose(before) and not is_formula(before) then words:insert(1, before) end
      if after and is_prose(after) and not is_formula(after) and not is_formula(blocks[i + 2]) then words:insert(after) end
      slide(words)
    elseif is_prose(block) or is_printout(block) or is(block, "hidden") or block.t == "RawBlock" and not block.text:match("^<%a.*</") then
      notes:insert(block)
    elseif block.t == "Div" and block.classes:includes("cell") then
      if has_output(block) or section and #block.content > 0 then
        for _, part in ipairs(by_function(block)) do slide({ part }) end
      end
    else
      slide({ block }, nil, is(block, "exr") and "kde-exercise" or nil)
    end
  end
  slides:insert(pandoc.Div(notes, { class = "notes" }))
  if holds(pandoc.Div(slides), "Cite", function(cite) return not cite.citations[1].id:match("^%a%a%a?%-") end) then
    slides:extend({ pandoc.Header(2, "References"), pandoc.Div({}, { id = "refs" }) })
  end
  document.blocks = slides
  return document
end
