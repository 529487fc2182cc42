/** Asks for the name of a set of house rules, which is that of its folder. */
export function SetName({ action, onSubmit }: { action: string; onSubmit(name: string): void }) {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onSubmit(`${new FormData(event.target as HTMLFormElement).get("name")}`.trim());
  };
  return (
    <form class="stack" onSubmit={submit}>
      <label class="labelled">
        Name
        <input
          name="name"
          required
          pattern={'\\s*[^\\s.\\\\\\/:*?"<>\\|][^\\\\\\/:*?"<>\\|]*'}
          title={'A folder’s name cannot hold \\ / : * ? " < > or |'}
          defaultValue="My house rules"
        />
      </label>
      <div class="row">
        <button type="submit">{action}</button>
      </div>
    </form>
  );
}
