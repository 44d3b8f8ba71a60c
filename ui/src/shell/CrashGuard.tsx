import { Component, type ReactNode } from "react";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { currentText } from "../i18n";

interface State {
  fault: string | null;
}

/** Shows a way back where a fault in drawing would leave the window blank. */
export class CrashGuard extends Component<{ children: ReactNode }, State> {
  state: State = { fault: null };

  static getDerivedStateFromError(thrown: unknown): State {
    return { fault: String(thrown) };
  }

  render(): ReactNode {
    if (this.state.fault === null) return this.props.children;
    const { common } = currentText();
    const reload = (): void => {
      location.hash = "";
      location.reload();
    };
    return (
      <main className="banner">
        <Note tone="bad" aside={<Button onPress={reload}>{common.reload}</Button>}>
          {common.crashed} {this.state.fault}
        </Note>
      </main>
    );
  }
}
