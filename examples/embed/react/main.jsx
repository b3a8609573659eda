import "podplan/element";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";

function Console({ state }) {
  const [request, setRequest] = useState();
  const [answer, setAnswer] = useState("");

  const onRequest = ({ detail }) => {
    setRequest(detail.objects.length === 1 && detail.report.ok ? detail.objects[0] : undefined);
    setAnswer("");
  };

  const submit = async () => {
    const response = await fetch("/api/requests", { method: "POST", body: JSON.stringify(request) });
    setAnswer((await response.json()).message);
  };

  return (
    <>
      <h1>Scale the database</h1>
      <podplan-plan manifests={state} timeline onpodplan-request={onRequest} />
      <p>
        <button type="button" disabled={!request} onClick={submit}>
          Submit
        </button>{" "}
        <output>{answer}</output>
      </p>
    </>
  );
}

const state = await (await fetch("/api/state")).text();
createRoot(document.getElementById("root")).render(
  <StrictMode>
    <Console state={state} />
  </StrictMode>,
);
