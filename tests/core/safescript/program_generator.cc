#include "tests/core/safescript/program_generator.h"

namespace sandglass::safescript {

std::string ProgramGenerator::Generate() {
  std::string source =
      "first = ( %0 ) => { return %0 ; } "
      "other = ( %0 ) => { return \"k\" ; } "
      "ping = ( %0 ) => { return httpRequest( { host: \"c.example\" } ).body ; } "
      "join = ( %0 , %1 ) => { return %0 + %1 ; } "
      "push = ( %2 , %0 ) => { return arrayAppend( { array: %2 , element: %0 } ).array ; } ";
  functions_ = {{{"first", "other", "ping"}, {"join"}, {"push"}}};
  for (int i = 0; i < 3; ++i) {
    const auto shape = static_cast<Shape>(Below(kShapes));
    const std::string name = "f" + std::to_string(i);
    source += Function(name, shape);
    functions_[shape].push_back(name);
  }
  return source + Function("main", kShapes);
}

// %3 and %4 are locals that branches assign, and %5 is read above its assignment.
std::string ProgramGenerator::Function(const std::string& name, Shape shape) {
  constexpr std::string_view kParameters[] = {"%0", "%0 , %1", "%2 , %0",
                                              "%0 : string , %1 : string , %2 : string[]"};
  texts_ = {"%0"};
  lists_ = {};
  if (shape == kTwoTextsToText || shape == kShapes) texts_.emplace_back("%1");
  if (shape >= kListAndTextToList) lists_.emplace_back("%2");
  const std::string last = "%5 = " + Text(1) + " ; ";
  texts_.insert(texts_.end(), {"%3", "%5"});
  lists_.emplace_back("%4");
  std::string source =
      name + " = ( " + std::string(kParameters[shape]) + " ) => { %3 = \"k\" ; %4 = [] ; ";
  source += Block(shape == kShapes ? 2 : 1);
  return source + "return " + (shape == kListAndTextToList ? List(1) : Text(1)) + " ; " + last +
         "} ";
}

std::string ProgramGenerator::Block(int depth) {
  std::string block;
  for (size_t count = 1 + Below(2); count > 0; --count) {
    if (depth == 0 || Below(2) == 0) {
      block += Expand({"%3 = T ; ", "%4 = L ; ", "httpRequest( { host: H , body: T } ) ; "}, 2);
      continue;
    }
    block += Expand({"if C { "}, 2);
    block += Block(depth - 1);
    if (Below(2) == 0) block += "} else { " + Block(depth - 1);
    block += "} ";
  }
  return block;
}

std::string ProgramGenerator::Text(int depth) {
  if (depth <= 0 || Below(4) == 0) return Below(3) == 0 ? "\"k\"" : Choose(texts_);
  return Expand(
      {"( T + T )", "( C ? T : T )", "httpRequest( { host: H , body: T } ).body",
       "sha256( T ).hash", "stringConcat( [ timestamp() , L .length ] ).result", "#1 ( T )",
       "#2 ( { %1 : T , %0 : T } )", "reduce( #2 , T , L )", "{ x: T , y: T }.x"},
      depth);
}

std::string ProgramGenerator::List(int depth) {
  if (depth <= 0 || Below(4) == 0)
    return lists_.empty() || Below(4) == 0 ? "[ \"k\" ]" : Choose(lists_);
  return Expand(
      {"[ T , T ]", "( C ? L : L )", "map( #1 , L )", "filter( #1 , L )", "reduce( #3 , L , L )",
       "#3 ( L , T )", "stringSplit( { text: T , delimiter: \"k\" } ).parts",
       "jsonParse( httpRequest( { host: H , body: T } ).body ).value"},
      depth);
}

// `other` calls nothing, so this override cannot recurse.
std::string ProgramGenerator::Callee(Shape shape) {
  const std::string name = Choose(functions_[shape]);
  return name == "other" || Below(4) != 0 ? name : "override( " + name + " , { first: other } )";
}

std::string ProgramGenerator::Expand(const std::vector<std::string>& patterns, int depth) {
  const std::string pattern = Choose(patterns);
  std::string text;
  for (size_t begin = 0, end = 0; begin < pattern.size(); begin = end + 1) {
    end = std::min(pattern.find(' ', begin), pattern.size());
    std::string token = pattern.substr(begin, end - begin);
    if (token == "T") {
      token = Text(depth - 1);
    } else if (token == "L") {
      token = List(depth - 1);
    } else if (token == "C") {
      token = Expand(
          {"T == T", "! T", "L .length > 1", "stringIncludes( { haystack: T , needle: \"x\" } )"},
          depth);
    } else if (token == "H") {
      token = "\"" + std::string(kGeneratedHosts[Below(kGeneratedHosts.size())]) + "\"";
    } else if (token[0] == '#') {
      token = Callee(static_cast<Shape>(token[1] - '1'));
    }
    text += token + " ";
  }
  return text;
}

}  // namespace sandglass::safescript
