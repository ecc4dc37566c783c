// A classic script, so that it runs before there is a button to press. The modules run only once the page is parsed.
{
  /** @type {(() => void) | undefined} */
  let pressed;

  /** @type {(event: SubmitEvent) => void} */
  const hold = (event) => {
    const { target: form, submitter, defaultPrevented } = event;
    if (defaultPrevented || !(form instanceof HTMLFormElement) || !form.dataset.call) return;
    event.preventDefault();
    pressed = () => form.requestSubmit(submitter);
  };

  addEventListener("submit", hold);
  addEventListener("DOMContentLoaded", () => pressed?.());
}
