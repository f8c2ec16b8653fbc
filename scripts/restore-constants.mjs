import ts from 'typescript';

/** The modules whose speed is worth it, as esbuild names them in a comment above their code. */
const HOT = /^\/\/ (?:libs\/extract|node_modules\/htmlparser2)\/src\//m;

/**
 * esbuild turns each top-level `const` and class into a `var`, which V8 must load and check at every use. Declared
 * constant again, they are folded into the loops that use them, and extraction takes 4% less time.
 */
export function restoreConstants(code) {
  if (!HOT.test(code)) return code;
  const file = ts.createSourceFile('chunk.js', code, ts.ScriptTarget.Latest, false, ts.ScriptKind.JS);
  const assigned = assignedNames(file);
  const redeclare = (declaration) => {
    const { name, initializer } = declaration;
    // An enum's initializer reads the variable that it sets.
    const isEnum = initializer?.getText(file).endsWith(`(${name.text} || {})`);
    const isConstant = initializer && ts.isIdentifier(name) && !assigned.has(name.text) && !isEnum;
    return `${isConstant ? 'const' : 'var'} ${declaration.getText(file)};`;
  };
  let result = '';
  let done = 0;
  let isHot = false;
  for (const statement of file.statements) {
    const start = statement.getStart(file);
    const module = code
      .slice(statement.pos, start)
      .match(/^\/\/ .+$/gm)
      ?.at(-1);
    if (module) isHot = HOT.test(module);
    if (!isHot || !ts.isVariableStatement(statement)) continue;
    result += code.slice(done, start) + statement.declarationList.declarations.map(redeclare).join('\n');
    done = statement.end;
  }
  return result + code.slice(done);
}

/** Every name that is assigned anywhere, in whatever scope. */
function assignedNames(file) {
  const { FirstAssignment, LastAssignment, PlusPlusToken, MinusMinusToken } = ts.SyntaxKind;
  const names = new Set();
  const addTargets = (node) => {
    if (ts.isIdentifier(node)) names.add(node.text);
    else if (!ts.isPropertyAccessExpression(node) && !ts.isElementAccessExpression(node))
      ts.forEachChild(node, addTargets);
  };
  const visit = (node) => {
    const operator = node.operator ?? node.operatorToken?.kind;
    const isLoop = ts.isForOfStatement(node) || ts.isForInStatement(node);
    if (operator >= FirstAssignment && operator <= LastAssignment) addTargets(node.left);
    else if (operator === PlusPlusToken || operator === MinusMinusToken) addTargets(node.operand);
    else if (isLoop && !ts.isVariableDeclarationList(node.initializer)) addTargets(node.initializer);
    ts.forEachChild(node, visit);
  };
  visit(file);
  return names;
}
