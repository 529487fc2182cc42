import { render } from "preact";
import { App } from "./App.tsx";
import { startKeeping } from "./keeping/keeper.ts";
import { start } from "./work/opening.ts";
import "./styles/base.css";
import "./styles/widgets.css";
import "./styles/screens.css";
import "./styles/editor.css";
import "./styles/grid.css";
import "./styles/importing.css";

render(<App />, document.getElementById("app") as HTMLElement);
start();
startKeeping();
