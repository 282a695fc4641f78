"""An MCPL host under the rules of 0.5 or the habits of 0.4."""

import json

EVERYTHING = ["*", "channels.*", "contextHooks.beforeInference.inject.*"]


class Host:
    def __init__(self, client, version="0.5", grant=EVERYTHING, name="host", participant=None):
        identity = {"zk/participant": {"name": participant}} if participant else {}
        self.client = client.initialize(name, {"mcpl": {"version": version}, **identity}, "2024-11-05")
        self.manifest = client.server["capabilities"]["experimental"]["mcpl"]
        self._messages = []
        if version == "0.5" and grant:
            self.receipt = self.grant(grant)

    def grant(self, capabilities, **more):
        return self.client.request("featureSets/update", {"effectiveCapabilities": capabilities, **more})

    def publish(self, channel, content):
        text = content if isinstance(content, str) else json.dumps(content)
        params = {"conversationId": "", "channelId": channel, "content": [{"type": "text", "text": text}]}
        return self.client.request("channels/publish", params)

    def incoming(self):
        """The next message's JSON, with the message's own `tags` and `channelId`."""
        while not self._messages:
            self._messages = list(self.client.take("channels/incoming")["messages"])
        message = self._messages.pop(0)
        return json.loads(message["content"][0]["text"]) | {key: message[key] for key in ("tags", "channelId")}

    def incoming_until(self, wanted):
        while not wanted(message := self.incoming()):
            pass
        return message
