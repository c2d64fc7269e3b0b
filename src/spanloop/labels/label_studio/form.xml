<View>
  <Style>.passage { white-space: pre-wrap; } .question { font-size: 1.2em; font-weight: 600; }</Style>
  <View className="question"><Text name="question" value="$question"/></View>
  <Labels name="answer" toName="context" maxUsages="1">
    <Label value="Answer" selected="true" background="#2e7d32"/>
  </Labels>
  <Choices name="flag" toName="context" showInline="true">
    <Choice value="No answer in passage"/>
    <Choice value="Bad question"/>
  </Choices>
  <View className="passage"><Text name="context" value="$context"/></View>
</View>
