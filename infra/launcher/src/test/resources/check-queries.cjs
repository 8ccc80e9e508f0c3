// Prints each mistake that Kusto's own analyser finds in the queries of a JSON array.
const [packages, file] = process.argv.slice(2);
require(`${packages}/node_modules/@kusto/language-service-next/bridge.min.js`);
require(`${packages}/node_modules/@kusto/language-service-next/Kusto.Language.Bridge.min.js`);

const { GlobalState, KustoCode, Symbols } = Kusto.Language;
const columns = '(TimeGenerated: datetime, ContainerAppName: string, Log: string)';
const logs = Symbols.TableSymbol.From(columns).WithName('ContainerAppConsoleLogs');
const workspace = GlobalState.Default.WithDatabase(new Symbols.DatabaseSymbol.ctor('workspace', [logs]));

for (const query of require(file)) {
  const mistakes = KustoCode.ParseAndAnalyze(query, workspace).GetDiagnostics();
  for (let i = 0; i < mistakes.Count; i++) {
    console.log(mistakes.getItem(i).Message);
  }
}
