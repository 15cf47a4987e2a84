-- Words that belong only in some books, or in some media.

local common = require("common")
local conditions = {}

-- Applies `judge` to every element that can bear a condition. It answers true to keep the
-- contents, false to drop them, and nil to leave the element as it is.
local function resolve(document, judge)
  local function apply(element)
    local shown = judge(element)
    if shown == false then return {} end
    if shown == nil then return element end
    element.classes = element.classes:filter(function(class) return not class:match("^content%-") and not class:match("^on%-") end)
    return #element.classes == 0 and element.identifier == "" and element.content or element
  end
  return document:walk({ Div = apply, Span = apply, CodeBlock = apply })
end

-- Whether Quarto's when- and unless- attributes of one kind all hold. They are then removed.
local function met(element, kind, test)
  local when, unless = nil, false
  for _, pair in ipairs(element.attributes) do
    if pair[1] == "when-" .. kind then when = when or test(pair[2]) end
    if pair[1] == "unless-" .. kind then unless = unless or test(pair[2]) end
  end
  for _, name in ipairs({ "when-" .. kind, "unless-" .. kind }) do
    while element.attributes[name] do element.attributes[name] = nil end
  end
  return when ~= false and not unless
end

local function is_conditional(element)
  return element.classes:includes("content-visible") or element.classes:includes("content-hidden")
end

-- Settles all that does not depend on the medium: profiles, metadata, and chapters left out.
function conditions.settle(document)
  local names = common.page_names()
  local function in_profile(name) return pandoc.List(quarto.project.profile):includes(name) end
  local function in_meta(path)
    if path == "solutions" then return not require("solutions").withheld(document.meta) end
    local value = document.meta
    for key in path:gmatch("[^.]+") do value = type(value) == "table" and value[key] end
    return value == true
  end
  return resolve(document, function(element)
    if element.attributes.needs then return names[element.attributes.needs] or false end
    if not is_conditional(element) then return nil end
    local holds = met(element, "profile", in_profile) and met(element, "meta", in_meta)
    if holds and (element.attributes["when-format"] or element.attributes["unless-format"]) then return nil end
    return holds == element.classes:includes("content-visible")
  end):walk({
    Link = function(link)
      local name = link.target:match("^[%w_./-]-([%w_-]+)%.qmd")
      if name and not names[name] then return link.content end
    end,
  })
end

local function for_medium(medium, is_format)
  return function(document)
    return resolve(document, function(element)
      if element.classes:includes("on-paper") or element.classes:includes("on-screen") then return element.classes:includes(medium) end
      if is_conditional(element) then return met(element, "format", is_format) == element.classes:includes("content-visible") end
    end)
  end
end

conditions.for_page = for_medium("on-screen", function(name) return quarto.doc.is_format(name) end)
conditions.for_slides = conditions.for_page
conditions.for_paper = for_medium("on-paper", function(name) return name == "typst" or name == "pdf" end)
conditions.for_notebook = for_medium("on-screen", function(name) return name == "ipynb" end)

return conditions
